#include "runtime/trace/formats/perfetto/omissions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include "runtime/base/look_up.h"
#include "runtime/trace/formats/perfetto/message.h"

namespace dtq::perfetto {
namespace {

constexpr std::string_view broken_chunks = "a program's packets reached Perfetto in pieces";

// By the field of BufferStats that counts it.
constexpr auto buffer_losses = std::to_array<std::pair<std::uint32_t, std::string_view>>({
    {3, "Perfetto's buffer was full, and the oldest were overwritten; raise its size_kb"},
    {6, broken_chunks},
    {9, broken_chunks},
    {18, "Perfetto's buffer was full, and the newest were discarded; raise its size_kb"},
    {19, "a program wrote faster than Perfetto took its packets"},
});

}  // namespace

void Omissions::add_lost(std::string_view cause, std::uint64_t count) {
  lost_[cause] += count;
}

void Omissions::add_unread(std::string kind) {
  constexpr std::size_t most_kinds = 100;
  ++unread_[unread_.size() < most_kinds || unread_.contains(kind) ? std::move(kind) : "others"];
}

void Omissions::take_trace_stats(std::string_view stats) {
  enum : std::uint8_t { buffer_stats = 1, final_flush_outcome = 15 };
  enum : std::uint8_t { final_flush_failed = 2 };
  const Message message(stats);
  message.for_each(buffer_stats, [&](const ProtoField& buffer) {
    visit_fields(buffer.bytes, [&](const ProtoField& field) {
      if (const auto cause = look_up(buffer_losses, field.tag); cause && field.number != 0) {
        add_lost(*cause, 0);
      }
    });
  });
  if (message[final_flush_outcome].number == final_flush_failed) {
    add_lost("a program did not hand over its last packets", 0);
  }
}

void Omissions::take_ftrace_stats(std::uint32_t sequence, std::string_view stats) {
  enum : std::uint8_t { phase = 1, cpu_stats = 2 };
  enum : std::uint8_t { start_of_trace = 1 };
  enum : std::uint8_t { overrun = 3, commit_overrun = 4, dropped_events = 8 };
  const Message message(stats);
  std::uint64_t count = 0;
  message.for_each(cpu_stats, [&](const ProtoField& field) {
    const Message cpu(field.bytes);
    count += cpu[overrun].number + cpu[commit_overrun].number + cpu[dropped_events].number;
  });
  Dropped& dropped = dropped_[sequence];
  (message[phase].number == start_of_trace ? dropped.at_start : dropped.at_end) = count;
}

void Omissions::note_bundle(bool follows_loss, bool has_errors) {
  has_overflowed_ |= follows_loss;
  if (has_errors) {
    add_lost("Perfetto could not parse a page of ftrace's buffer", 0);
  }
}

void Omissions::report_losses(std::string_view input, TraceReport& report) const {
  std::uint64_t count = 0;
  for (const auto& [sequence, dropped] : dropped_) {
    count += dropped.at_end - std::min(dropped.at_start, dropped.at_end);
  }
  if (count > 0 || has_overflowed_) {
    report.add_loss(Loss::events_lost, input, "",
                    "ftrace's buffer was full; raise buffer_size_kb in ftrace_config", count);
  }
  for (const auto& [cause, lost] : lost_) {
    report.add_loss(Loss::events_lost, input, "", cause, lost);
  }
}

std::optional<Notice> Omissions::unread() const {
  if (unread_.empty()) {
    return std::nullopt;
  }
  std::vector<std::pair<std::string, std::uint64_t>> kinds(unread_.begin(), unread_.end());
  std::ranges::sort(kinds, [](const auto& a, const auto& b) {
    return a.second != b.second ? a.second > b.second : a.first < b.first;
  });
  std::string list;
  for (const auto& [kind, count] : kinds) {
    list += fmt::format("{}{} ({})", list.empty() ? "" : ", ", kind, count);
  }
  return Notice::remark("packets-unread", "these are not read, and fired no probe: {}", list);
}

}  // namespace dtq::perfetto
