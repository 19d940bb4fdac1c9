#include "runtime/trace/formats/perf_data/repeated_calls.h"

#include <linux/perf_event.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "runtime/base/input/cursor.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/perf_data/record.h"

namespace dtq::perf {
namespace {

constexpr std::uint64_t all_but_flags = 0xffff'0000'ffff'ffff;
// Any longer pause is for the decoder to judge.
constexpr Time longest_pause = Time{1} << 40;

template <typename Value>
Value at(const char* record, std::size_t offset) {
  return load<Value>({record + offset, sizeof(Value)});
}

}  // namespace

void RepeatedCalls::learn(std::string_view record, std::size_t payload_offset, EventIndex event,
                          const SampleLayout& layout, const CallTracepoint& call,
                          std::uint32_t number, const Want& want) {
  const auto [task, time, cpu] = layout.stamp_offsets();
  const std::optional<std::size_t> values = call.plain_offset();
  if (!values || number >= unknown_call || !layout.has_rigid_payload() ||
      std::max(task, time) >= record.size()) {
    return;
  }
  const auto in_record = [](std::size_t offset) {
    return static_cast<std::uint32_t>(record_header_size + offset);
  };
  const Offsets offsets = {layout.id_offset() ? in_record(*layout.id_offset()) : 0,
                           in_record(task),
                           in_record(cpu < record.size() ? cpu : task),
                           in_record(time),
                           in_record(payload_offset),
                           in_record(payload_offset + *values)};
  if (offsets != offsets_.value_or(offsets)) {
    return;
  }
  offsets_ = offsets;
  const bool side = call.is_return();
  sides_[side] = {load<std::uint64_t>(record, offsets.id),
                  load<std::uint64_t>(record) & all_but_flags};
  events_[side] = event;
  const std::uint8_t words =
      std::min<std::uint8_t>(std::bit_width(want.words), side ? 1 : max_call_arguments);
  const std::uint8_t if_wanted = want.is_plain && !want.stacks ? words : unknown;
  habits_[Calls::index_of(number, side)] = want.is_wanted ? if_wanted : skipped;
}

std::uint64_t RepeatedCalls::repeat(const char*& next, const char* last, const char* end,
                                    EventHeader& like, EventBlock& events) const {
  const auto longest =
      static_cast<std::ptrdiff_t>(std::max(sides_[0].header, sides_[1].header) >> 48);
  if (!offsets_ || next > last || end - next < longest || like.time == 0) {
    return 0;
  }
  last = std::min(last, end - longest);
  // Copies, since the compiler must assume that writing an event changes any member.
  const Offsets offsets = *offsets_;
  const std::array<Side, 2> sides = sides_;
  const std::uint8_t* const habits = habits_.data();
  like.flags = plain_event;
  const EventHeader blank = like;
  const auto task = std::bit_cast<std::uint64_t>(like.task());
  const std::int32_t cpu = offsets.cpu == offsets.task ? like.pid : like.cpu;
  // No event is twice as long as its record.
  char* out = events.open_run(like, 2 * (last + longest - next));
  const char* record = next;
  Time time = like.time;
  std::array<std::uint32_t, 2> counts = {};
  std::size_t added = 0;
  for (; record <= last; record += at<perf_event_header>(record, 0).size) {
    prefetch_after(record);
    const auto header = at<std::uint64_t>(record, 0);
    const bool side = at<std::uint64_t>(record, offsets.id) == sides[1].id;
    if (at<std::uint64_t>(record, offsets.id) != sides[side].id ||
        (header & all_but_flags) != sides[side].header) {
      break;
    }
    const auto number = at<std::uint64_t>(record, offsets.number);
    if (at<std::uint32_t>(record, offsets.payload - sizeof(std::uint32_t)) + offsets.payload !=
            header >> 48 ||
        number >= unknown_call || at<Time>(record, offsets.time) - time > longest_pause ||
        at<std::uint64_t>(record, offsets.task) != task ||
        at<std::int32_t>(record, offsets.cpu) != cpu) {
      break;
    }
    const std::uint8_t habit = habits[Calls::index_of(number, side)];
    if (habit >= skipped &&
        (habit == unknown || !events.skipped_calls.add_again(Calls::index_of(number, side)))) {
      break;
    }
    time = at<Time>(record, offsets.time);
    ++counts[side];
    if (habit != skipped) {
      auto* const event = std::construct_at(reinterpret_cast<EventHeader*>(out), blank);
      event->time = time;
      event->number = number;
      event->kind = call_entry + side;
      event->words = habit;
      event->size = sizeof blank + (habit * sizeof(Word));
      for (std::size_t i = 0; i < habit; ++i) {
        reinterpret_cast<Word*>(event + 1)[i] =
            at<Word>(record, offsets.number + ((i + 1) * sizeof(Word)));
        asm("");  // or the compiler calls memcpy
      }
      out += sizeof blank + (habit * sizeof(Word));
      ++added;
    }
  }
  next = record;
  like.time = time;
  events.close_run(out, added, time);
  events.observe(time);
  for (const bool side : {false, true}) {
    events.skipped_types.add(events_[side], counts[side]);
  }
  return counts[0] + counts[1];
}

}  // namespace dtq::perf
