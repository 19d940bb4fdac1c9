#include "runtime/abi/catalogue.h"

#include <algorithm>

namespace dtq {
namespace {

void absorb(Signature& whole, const Signature& part) {
  for (const Field& field : part.fields) {
    if (std::ranges::find(whole.fields, field) == whole.fields.end()) {
      whole.fields.push_back(field);
    }
  }
  if (part.argument_types.size() > whole.argument_types.size()) {
    whole.argument_types = part.argument_types;
  }
  whole.has_memory |= part.has_memory;
}

}  // namespace

const Field* Signature::find(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

Catalogue::Catalogue() {
  const Signature* own = add_signature(
      {.fields = {
           {"cpu"}, {"ppid"}, {"uid"}, {"gid"}, {"vtimestamp"}, {"cgroup", FieldType::string}}});
  for (const char* name : {"thread-gone", "BEGIN", "END", "ERROR"}) {
    add({.name = {"dtrace", "", "", name}, .signature = own});
  }
}

Signature* Catalogue::add_signature(Signature signature) {
  return &signatures_.emplace_back(std::move(signature));
}

ProbeId Catalogue::add(Probe probe) {
  const ProbeId id = probe.audience == Audience::all
                         ? ids_.try_emplace(probe.name.text(), size()).first->second
                         : size();
  if (id == size()) {
    probes_.push_back(std::move(probe));
  } else if (const Signature* first = probes_[id].signature;
             first != probe.signature && first != own_signature()) {
    std::vector<const Signature*>& parts = parts_.try_emplace(id, 1, first).first->second;
    if (std::ranges::count(parts, probe.signature) == 0) {
      parts.push_back(probe.signature);
    }
  }
  return id;
}

void Catalogue::unite_signatures() {
  for (const auto& [id, parts] : parts_) {
    Signature*& united = unions_[parts];
    united = united != nullptr ? united : add_signature(*parts[0]);
    probes_[id].signature = united;
  }
  for (const auto& [parts, united] : unions_) {
    for (const Signature* part : parts) {
      absorb(*united, *part);
    }
  }
}

std::optional<ProbeId> Catalogue::find(const ProbeName& name) const {
  const auto found = ids_.find(name.text());
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace dtq
