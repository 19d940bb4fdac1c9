#include "runtime/trace/live/bpf/record_reader.h"

#include <bpf/bpf.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "runtime/base/clock.h"
#include "runtime/base/input/cursor.h"
#include "runtime/trace/arch/host.h"
#include "runtime/trace/symbols/registers.h"

namespace dtq::live::bpf {
namespace {

// The programs read the clock without its lock, and may be a little behind us.
constexpr Time clock_slack = 200'000;

// How long an entry holds up all later events while its call runs. After that it fires without the
// memory, and reading that is a fault.
constexpr Time longest_wait_for_memory = 250'000'000;

std::span<const Word> words_of(std::string_view record, const RecordHeader& header) {
  return {reinterpret_cast<const Word*>(record.data() + sizeof header), header.words};
}

}  // namespace

int RecordReader::add_ring(std::size_t size) {
  const int map = bpf_map_create(BPF_MAP_TYPE_RINGBUF, "dtq_ring", 0, 0, size, nullptr);
  if (map < 0) {
    fail(fmt::format("make a buffer of {} bytes for each CPU (-b sets that)", size));
  }
  rings_.push_back({FileDescriptor(map), Ring(map, size)});
  return map;
}

EventHeader RecordReader::header_of(const RecordHeader& record) const {
  return {
      record.time,
      record.pid,
      record.tid,
      record.kind == tracepoint_hit ? request_->tracepoints[record.number].number : record.number,
      record.cpu,
      record.kind};
}

void RecordReader::start_relief() {
  relief_.emplace(mutex_, std::chrono::milliseconds(2), [this] {
    if (std::ranges::any_of(rings_, [](const CpuRing& cpu) { return cpu.ring.is_filling(); })) {
      keep_more();
    }
  });
}

void RecordReader::keep_more() {
  if (kept_bytes_ < Relief::most_bytes) {
    Kept& kept = kept_.emplace_back(EventQueue(queue_->report()));
    EventQueue* const usual = std::exchange(queue_, &kept.events);
    kept.complete_until = read_rings();
    kept_bytes_ += kept.events.block().events().size();
    queue_ = usual;
  }
}

// The relief can go on while its events are copied.
Time RecordReader::hand_over(std::size_t enough, std::unique_lock<std::mutex>& lock) {
  EventQueue& queue = *queue_;
  Time complete_until = 0;
  while (!kept_.empty() && queue.block().events().size() < enough) {
    Kept first = std::move(kept_.front());
    kept_.pop_front();
    kept_bytes_ -= first.events.block().events().size();
    complete_until = first.complete_until;
    lock.unlock();
    for (std::string_view events = first.events.block().events(); !events.empty();) {
      queue.add(take_event(events));
    }
    lock.lock();
  }
  return complete_until;
}

void RecordReader::finish() {
  relief_.reset();
  std::unique_lock lock(mutex_);
  if (!kept_.empty()) {
    hand_over(SIZE_MAX, lock);
    read_rings();
  }
  settle_late_memory(std::numeric_limits<Time>::max());
}

// The queue is let go of only as a whole, so it gets a large backlog in parts.
Time RecordReader::drain() {
  constexpr std::size_t enough = std::size_t{16} << 20;
  std::unique_lock lock(mutex_);
  complete_until_ = std::max(complete_until_, hand_over(enough, lock));
  if (kept_.empty()) {
    complete_until_ = read_rings();
  } else {
    keep_more();
  }
  return complete_until_;
}

Time RecordReader::read_rings() {
  const Time now = read_clock(CLOCK_MONOTONIC);
  Time complete_until = now;
  for (CpuRing& cpu : rings_) {
    const bool is_complete = cpu.ring.read([&](std::string_view record) {
      const auto header = load<RecordHeader>(record);
      if (header.parts == 0 && header.kind < piece_record) [[likely]] {
        queue_->add(header_of(header), words_of(record, header));
      } else if (header.kind == tallied_call_record) {
        add_tallied_call(header, words_of(record, header));
      } else if (header.kind != piece_record) {
        join(cpu.ring, record);
      }
    });
    cpu.complete_until = is_complete ? now - clock_slack : cpu.complete_until;
    complete_until = std::min(complete_until, cpu.complete_until);
  }
  settle_late_memory(complete_until);
  return waiting_entries_.empty()
             ? complete_until
             : std::min(complete_until, waiting_entries_.begin()->first.first - 1);
}

void RecordReader::close_tally(Time time, std::uint32_t place, std::uint64_t state) {
  if (const auto count = static_cast<std::uint32_t>(state); count > 0) {
    queue_->add({.time = time, .kind = tally_closed},
                std::array<Word, 3>{place, static_cast<Word>(state >> 32), count});
  }
}

void RecordReader::add_tallied_call(const RecordHeader& record, std::span<const Word> words) {
  const auto place = static_cast<std::uint32_t>((Word{record.cpu} * tally_places) + words[1]);
  const auto ended = static_cast<std::uint64_t>(words[2]);
  close_tally(record.time, place, ended);
  const bool is_return = place % 2 != 0;
  const std::uint64_t tally =
      (std::uint64_t{place} << 32) | static_cast<std::uint32_t>((ended >> 32) + 1);
  queue_->add(header_of(record).as(is_return ? call_return : call_entry, record.number),
              words.first(is_return ? 1 : 0), std::array{Part{tally_part, {}, tally}});
}

void RecordReader::join(const Ring& ring, std::string_view record) {
  const auto header = load<RecordHeader>(record);
  parts_.clear();
  bytes_.clear();
  awaits_memory_ = false;
  int left = header.parts;
  ring.look_ahead([&](std::string_view other) {
    const auto owner = load<RecordHeader>(other);
    if (left > 0 && owner.kind == piece_record && owner.time == header.time &&
        owner.tid == header.tid) {
      add_piece(header, other.substr(sizeof owner));
      --left;
    }
    return left > 0;
  });

  views_.clear();
  for (const JoinedPart& part : parts_) {
    views_.push_back({part.kind, std::string_view(bytes_).substr(part.offset, part.size),
                      part.address, part.is_cut});
  }
  const std::span<const Word> words = words_of(record, header);
  if (header.kind == late_memory_record) {
    encode(late_memory_[{words[0], header.tid}], header_of(header), words, views_);
  } else if (header.kind == python_sample_record) {
    python_samples->keep(header_of(header), words, views_);
  } else if (awaits_memory_) {
    encode(waiting_entries_[{header.time, header.tid}], header_of(header), words, views_);
  } else {
    queue_->add(header_of(header), words, views_);
  }
}

void RecordReader::add_piece(const RecordHeader& event, std::string_view piece) {
  const auto header = load<PartHeader>(piece);
  const std::string_view bytes = piece.substr(sizeof header, header.size);
  if (header.kind == retry_piece) {
    awaits_memory_ = true;
    return;
  }
  if (header.kind == trampoline_piece) {
    // It lies at the very top of the address space, which may reach into a signature's bits.
    trampoline_ = symbols::without_signature(load<std::uint64_t>(bytes));
    return;
  }
  if (header.kind == return_address_piece) {
    restore_return_address(header.address, bytes);
    return;
  }
  const bool goes_on = header.kind == continued_piece ||
                       (header.kind == user_stack_part && parts_.back().kind == user_stack_part);
  if (!goes_on) {
    parts_.push_back({header.kind, header.address, false, bytes_.size(), 0});
  }
  JoinedPart& part = parts_.back();
  // A page of the stack that is not in memory has never been written to, or is swapped out.
  bytes_.resize(part.offset + (header.address - part.address));
  bytes_ += bytes;
  if (part.kind == registers_part) {
    bytes_.resize(part.offset + (host::user_register_count * sizeof(Word)));
  } else if (part.kind == payload_part) {
    restore_common_fields(event, part.offset);
  }
  part.size = bytes_.size() - part.offset;
  part.is_cut = header.is_cut != 0;
}

// They come innermost first. A tail call from one probed function to another gives the same
// `address` twice.
void RecordReader::restore_return_address(std::uint64_t address, std::string_view original) {
  const JoinedPart& stack = parts_.back();
  if (stack.kind != user_stack_part) {
    return;
  }
  const std::uint64_t offset = address - stack.address;
#if DTQ_ON_ARM64
  // It was in the link register, which the function may since have saved anywhere in its frame.
  const auto restore = [&](std::size_t place) {
    if (symbols::without_signature(load<std::uint64_t>(bytes_, place)) == trampoline_) {
      bytes_.replace(place, original.size(), original);
    }
  };
  restore(parts_[parts_.size() - 2].offset + (host::register_link * sizeof(Word)));
  for (std::size_t end = sizeof(Word); end <= std::min(offset, stack.size); end += sizeof(Word)) {
    restore(stack.offset + end - sizeof(Word));
  }
#else
  if (offset < stack.size && original.size() <= stack.size - offset) {
    bytes_.replace(stack.offset + offset, original.size(), original);
  }
#endif
}

// For a BPF program, the kernel puts a pointer where every payload has its type, its flags and its
// tid.
void RecordReader::restore_common_fields(const RecordHeader& event, std::size_t offset) {
  const std::array<std::uint32_t, 2> fields = {
      static_cast<std::uint16_t>(request_->tracepoints[event.number].format->id),
      static_cast<std::uint32_t>(event.tid)};
  std::memcpy(bytes_.data() + offset, fields.data(), sizeof fields);
}

void RecordReader::settle_late_memory(Time now) {
  const auto is_overdue = [&](const auto& item) {
    return item.first.first + longest_wait_for_memory < now;
  };
  std::erase_if(waiting_entries_, [&](const auto& waiting) {
    const auto late = late_memory_.extract(waiting.first);
    if (!late && !is_overdue(waiting)) {
      return false;
    }
    queue_->add(Event(waiting.second.data()));
    // What the entry did read is as it was then, and so goes before what has been read again.
    if (late) {
      queue_->add_parts_of(Event(late.mapped().data()));
    }
    return true;
  });
  std::erase_if(late_memory_, is_overdue);
}

}  // namespace dtq::live::bpf
