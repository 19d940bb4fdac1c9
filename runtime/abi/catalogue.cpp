#include "runtime/abi/catalogue.h"

#include <algorithm>
#include <utility>

namespace dtq {

const Field* Signature::find(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

Catalogue::Catalogue() {
  const Signature* own =
      add_signature({.fields = {{"cpu"}, {"ppid"}, {"uid"}, {"gid"}, {"vtimestamp"}}});
  for (const char* name : {"thread-gone", "BEGIN", "END", "ERROR"}) {
    add({.name = {"dtrace", "", "", name}, .signature = own});
  }
}

Signature* Catalogue::add_signature(Signature signature) {
  return &signatures_.emplace_back(std::move(signature));
}

ProbeId Catalogue::add(Probe probe) {
  const auto [entry, is_new] = ids_.try_emplace(probe.name.text(), size());
  if (is_new) {
    probes_.push_back(std::move(probe));
  }
  return entry->second;
}

std::optional<ProbeId> Catalogue::find(const ProbeName& name) const {
  const auto found = ids_.find(name.text());
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace dtq
