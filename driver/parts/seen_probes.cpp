#include "driver/parts/seen_probes.h"

#include <algorithm>
#include <limits>
#include <map>

namespace dtq::parts {
namespace {

using namespace recording;

class EmptySource final : public Source {
 public:
  explicit EmptySource(TraceInfo info) : info_(std::move(info)) {}

  // An input may have let a script wait for a program's own probes, which then never came. For all
  // others recorded() must tell the truth.
  bool discover(const ProbeName& pattern) override {
    return pattern.provider == "event" || pattern.provider == "app" ||
           pattern.provider.find_first_of("0123456789") != std::string::npos;
  }
  const TraceInfo& info() const override { return info_; }
  std::string advice(std::string_view /*missing*/) const override { return ""; }
  void start(ProbeFilter& /*filter*/) override {}
  bool read(Batch& /*batch*/) override { return false; }

 private:
  TraceInfo info_;
};

bool is_same(const Signature& left, const Signature& right) {
  return left.fields == right.fields && left.argument_types == right.argument_types &&
         left.has_memory == right.has_memory;
}

}  // namespace

SeenProbes::SeenProbes(const Catalogue& catalogue, const TraceInfo& info,
                       std::optional<std::int32_t> target)
    : has_timestamps_(info.has_timestamps),
      has_wall_clock_(info.wall_clock_offset),
      first_target_(target) {
  ProbeTable table;
  std::map<const Signature*, std::uint32_t> numbers;
  for (ProbeId id = 0; id < catalogue.size(); ++id) {
    const Probe& probe = catalogue[id];
    if (probe.signature != catalogue.own_signature() && probe.audience == Audience::all) {
      const std::uint32_t number =
          numbers.try_emplace(probe.signature, numbers.size()).first->second;
      table.signatures.try_emplace(number, *probe.signature);
      table.probes.push_back({0, probe.name, number, probe.sample_rate});
    }
  }
  add(std::move(table));
}

// Most inputs have the probes of the first, in the same order.
bool SeenProbes::is_listed(const StoredProbe& probe, std::size_t likely_place) {
  const std::vector<StoredProbe>& listed = table_.probes;
  if (likely_place < listed.size() && listed[likely_place].signature == probe.signature &&
      listed[likely_place].name == probe.name) {
    return true;
  }
  for (; indexed_ < listed.size(); ++indexed_) {
    index_.emplace(listed[indexed_].name.text(), listed[indexed_].signature);
  }
  return index_.contains({probe.name.text(), probe.signature});
}

void SeenProbes::add(ProbeTable table) {
  std::map<std::uint32_t, std::uint32_t> own_numbers;
  for (const auto& [number, signature] : table.signatures) {
    auto own = std::ranges::find_if(
        table_.signatures, [&](const auto& known) { return is_same(known.second, signature); });
    if (own == table_.signatures.end()) {
      own = table_.signatures.emplace(table_.signatures.size(), signature).first;
    }
    own_numbers[number] = own->first;
  }
  for (StoredProbe& probe : table.probes) {
    const auto number = own_numbers.find(probe.signature);
    if (number == own_numbers.end()) {
      malformed("a probe has no signature");
    }
    probe.signature = number->second;
  }
  if (table_.probes.empty()) {
    table_.probes = std::move(table.probes);
    return;
  }
  for (std::size_t place = 0; place < table.probes.size(); ++place) {
    if (!is_listed(table.probes[place], place)) {
      table_.probes.push_back(std::move(table.probes[place]));
    }
  }
}

void SeenProbes::merge(const SeenProbes& other) {
  add(other.table_);
  first_target_ = first_target_ ? first_target_ : other.first_target_;
  has_timestamps_ |= other.has_timestamps_;
  has_wall_clock_ |= other.has_wall_clock_;
}

std::unique_ptr<Source> SeenProbes::open(const SourceContext& context) const {
  std::map<std::uint32_t, const Signature*> signatures;
  for (const auto& [number, signature] : table_.signatures) {
    signatures[number] = context.catalogue.add_signature(signature);
  }
  for (const StoredProbe& probe : table_.probes) {
    context.catalogue.add({probe.name, signatures.at(probe.signature), probe.sample_rate});
  }
  context.catalogue.unite_signatures();
  return std::make_unique<EmptySource>(TraceInfo{
      .format = "set of inputs",
      .has_timestamps = has_timestamps_,
      .wall_clock_offset = has_wall_clock_ ? std::optional<std::int64_t>(0) : std::nullopt,
      .target_pid = first_target_});
}

void SeenProbes::encode(std::string& out) const {
  put_number(out, (has_timestamps_ ? 1 : 0) | (has_wall_clock_ ? 2 : 0));
  put_number(out, first_target_.value_or(0));
  put_string(out, recording::encode(table_));
}

void SeenProbes::decode(ByteReader& in) {
  const std::uint64_t flags = in.number();
  has_timestamps_ = (flags & 1) != 0;
  has_wall_clock_ = (flags & 2) != 0;
  const auto target =
      static_cast<std::int32_t>(in.number_up_to(std::numeric_limits<std::int32_t>::max()));
  first_target_ = target != 0 ? std::optional(target) : std::nullopt;
  add(decode_probe_table(in.string()));
}

}  // namespace dtq::parts
