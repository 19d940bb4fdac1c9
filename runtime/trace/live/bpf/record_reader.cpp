#include "runtime/trace/live/bpf/record_reader.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "runtime/base/clock.h"
#include "runtime/trace/formats/perf_data/cursor.h"
#include "runtime/trace/live/bpf/layout.h"

namespace dtq::live::bpf {
namespace {

using perf::load;

// The programs read the clock without its lock, and may be a little behind us.
constexpr Time clock_slack = 200'000;

// How long an entry holds up all later events while its call runs. After that it fires without the
// memory, and reading that is a fault.
constexpr Time longest_wait_for_memory = 250'000'000;

std::span<const Word> words_of(std::string_view record, const EventHeader& header) {
  return {reinterpret_cast<const Word*>(record.data() + sizeof header), header.words};
}

}  // namespace

int RecordReader::add_ring(std::size_t size) {
  return rings_.emplace_back(size).ring.descriptor();
}

Time RecordReader::drain() {
  const Time now = read_clock(CLOCK_MONOTONIC);
  Time complete_until = now;
  for (CpuRing& cpu : rings_) {
    const bool is_complete = cpu.ring.read([&](std::string_view record) {
      const auto header = load<EventHeader>(record);
      if (header.parts == 0 && header.kind < piece_record) [[likely]] {
        queue_->add(record);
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

void RecordReader::stop_waiting() {
  settle_late_memory(std::numeric_limits<Time>::max());
}

void RecordReader::join(const Ring& ring, std::string_view record) {
  const auto header = load<EventHeader>(record);
  parts_.clear();
  bytes_.clear();
  awaits_memory_ = false;
  int left = header.parts;
  ring.look_ahead([&](std::string_view other) {
    const auto owner = load<EventHeader>(other);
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
  encoded_.clear();
  encode(encoded_, header, words_of(record, header), views_);
  if (header.kind == late_memory_record) {
    late_memory_[{words_of(record, header)[0], header.tid}] = encoded_;
  } else if (awaits_memory_) {
    waiting_entries_[{header.time, header.tid}] = encoded_;
  } else {
    queue_->add(encoded_);
  }
}

void RecordReader::add_piece(const EventHeader& event, std::string_view piece) {
  const auto header = load<PartHeader>(piece);
  const std::string_view bytes = piece.substr(sizeof header, header.size);
  if (header.kind == retry_piece) {
    awaits_memory_ = true;
    return;
  }
  if (header.kind == return_address_piece) {
    restore_return_address(header.address, bytes);
    return;
  }
  const bool goes_on = header.kind == continued_piece ||
                       (header.kind == user_stack_part && parts_.back().kind == user_stack_part);
  if (!goes_on) {
    parts_.push_back({static_cast<PartKind>(header.kind), header.address, false, bytes_.size(), 0});
  }
  JoinedPart& part = parts_.back();
  // A page of the stack that is not in memory has never been written to, or is swapped out.
  bytes_.resize(part.offset + (header.address - part.address));
  bytes_ += bytes;
  if (part.kind == registers_part) {
    bytes_.resize(part.offset + (user_register_count * sizeof(Word)));
  } else if (part.kind == payload_part) {
    restore_common_fields(event, part.offset);
  }
  part.size = bytes_.size() - part.offset;
  part.is_cut = header.is_cut != 0;
}

// A tail call from one probed function to another has the same address twice, the outer one last.
void RecordReader::restore_return_address(std::uint64_t address, std::string_view original) {
  const JoinedPart& stack = parts_.back();
  const std::uint64_t offset = address - stack.address;
  if (stack.kind == user_stack_part && offset < stack.size &&
      original.size() <= stack.size - offset) {
    bytes_.replace(stack.offset + offset, original.size(), original);
  }
}

// For a BPF program, the kernel puts a pointer where every payload has its type, its flags and its
// tid.
void RecordReader::restore_common_fields(const EventHeader& event, std::size_t offset) {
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
    if (const auto late = late_memory_.extract(waiting.first)) {
      add_with_memory(waiting.second, late.mapped());
      return true;
    }
    if (is_overdue(waiting)) {
      queue_->add(waiting.second);
    }
    return is_overdue(waiting);
  });
  std::erase_if(late_memory_, is_overdue);
}

// What the entry did read is as it was then, and so goes before what has been read again.
void RecordReader::add_with_memory(std::string_view entry, std::string_view late_memory) {
  views_.clear();
  const auto add = [&](const Part& part) { views_.push_back(part); };
  const Event event(entry);
  event.for_each_part(add);
  Event(late_memory).for_each_part(add);
  queue_->add(event.header, words_of(entry, event.header), views_);
}

}  // namespace dtq::live::bpf
