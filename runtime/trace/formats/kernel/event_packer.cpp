#include "runtime/trace/formats/kernel/event_packer.h"

#include <cstdint>

namespace dtq::kernel {
namespace {

// Every block in hand has its own. The kinds that a trace shows last are its rarest.
constexpr std::size_t max_copies = 512;

}  // namespace

void EventPacker::prepare(const EventText& events) {
  payloads_.clear();
  habits_ = events.habits();
  for (const auto& [name, syntax] : events.syntaxes()) {
    if (syntax.kind->index >= max_copies) {
      continue;
    }
    const auto found = copies_.find(name);
    if (found == copies_.end() || found->second.is_spoilt ||
        found->second.kind.version != syntax.kind->version) {
      copies_.insert_or_assign(name, Copy{syntax, *syntax.kind});
    }
  }
}

PackedEvent EventPacker::pack(std::string_view name, std::string_view text) {
  const auto found = copies_.find(name);
  if (found == copies_.end() || found->second.is_spoilt) {
    return {};
  }
  Copy& copy = found->second;
  syscalls_.set_habits(habits_);
  const bool is_whole = copy.syntax.parse(text, syscalls_, values_);
  const LearnedFormat::Outcome outcome =
      copy.kind.learned->pack(values_, copy.kind.format, payload_);
  copy.is_spoilt = outcome.has_changed;
  if (outcome.has_changed || outcome.is_partial || syscalls_.habits() != habits_) {
    return {};
  }
  const auto start = static_cast<std::uint32_t>(payloads_.size());
  payloads_ += payload_;
  return {.kind = copy.syntax.kind,
          .kind_version = copy.kind.version,
          .habits = habits_,
          .is_whole = is_whole,
          .payload_start = start,
          .payload_size = static_cast<std::uint32_t>(payload_.size())};
}

}  // namespace dtq::kernel
