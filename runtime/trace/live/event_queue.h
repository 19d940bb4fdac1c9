// Where back ends put events, in any order, for the source to take in time order.
#pragma once

#include <cstring>
#include <span>
#include <string_view>

#include "runtime/base/ordering/sorter.h"
#include "runtime/trace/live/event.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::live {

struct Part {
  PartKind kind;
  std::string_view bytes;
  std::uint64_t address = 0;
  bool is_cut = false;
};

// Appends an event to a buffer, and sets the header's counts. Parts are cut to what the queue
// takes.
void encode(std::string& buffer, EventHeader header, std::span<const Word> words,
            std::span<const Part> parts = {});

// Takes the first of the events that encode() has put in a buffer.
std::string_view take_event(std::string_view& buffer);

// An encoded event, taken apart.
class Event {
 public:
  explicit Event(std::string_view bytes) : bytes_(bytes) {
    std::memcpy(&header, bytes.data(), sizeof header);
  }

  // 0 if the event has no such word.
  Word word(std::size_t index) const {
    Word value = 0;
    if (index < header.words) {
      std::memcpy(&value, bytes_.data() + sizeof header + (index * sizeof value), sizeof value);
    }
    return value;
  }

  // Calls `visit` with each part, and returns how many bytes the event takes.
  template <typename Visit>
  std::size_t for_each_part(Visit&& visit) const {
    std::size_t at = sizeof header + (header.words * sizeof(Word));
    for (int i = 0; i < header.parts; ++i) {
      PartHeader part;
      std::memcpy(&part, bytes_.data() + at, sizeof part);
      visit(Part{static_cast<PartKind>(part.kind), bytes_.substr(at + sizeof part, part.size),
                 part.address, part.is_cut != 0});
      at += sizeof part + (words_for(part.size) * sizeof(Word));
    }
    return at;
  }

  // The first of its kind.
  std::optional<std::string_view> part(PartKind kind) const;

  EventHeader header;

 private:
  std::string_view bytes_;
};

// It belongs to the thread that reads the source.
class EventQueue {
 public:
  explicit EventQueue(TraceReport& report) : report_(&report) {}

  // Events of equal time keep the order in which they were added.
  void add(std::string_view encoded) {
    Time time = 0;
    std::memcpy(&time, encoded.data(), sizeof time);
    if (time < sorter_.watermark()) [[unlikely]] {
      report_late();
    }
    std::memcpy(sorter_.add(time, encoded.size()), encoded.data(), encoded.size());
  }
  void add(const EventHeader& header, std::span<const Word> words,
           std::span<const Part> parts = {});

  // `cause` names the cure too, if there is one.
  void report_lost(std::uint64_t count, std::string_view cause);
  TraceReport& report() { return *report_; }
  Sorter& sorter() { return sorter_; }

 private:
  void report_late();

  TraceReport* report_;
  Sorter sorter_{std::size_t{512} << 20};
  std::string buffer_;
};

}  // namespace dtq::live
