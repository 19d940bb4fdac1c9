#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/model/notice.h"

namespace dtq {

// Each way in which an answer can fall short of what really happened.
enum class Loss : std::uint8_t {
  // The recorder could not keep up, and said so in the trace.
  events_lost,
  // Part of the file cannot be understood.
  records_damaged,
  // The file ends in the middle of something.
  input_truncated,
  // An event came too late to be put in its place in time, and fired late.
  events_out_of_order,
};

// Collects what the user must be told about a trace. Nothing is dropped without an entry here.
class TraceReport {
 public:
  struct Entry {
    Loss kind;
    std::string input;
    std::string cause;
    std::string first_place;
    std::uint64_t count;
  };

  // Adds to the entry with this kind, input and cause. `place` reads "line 12" or "byte 4096", and
  // `cause` is a short phrase that is the same for each occurrence. `count` is in events or
  // records; 0 means that the number cannot be known.
  void add_loss(Loss kind, std::string_view input, std::string_view place, std::string_view cause,
                std::uint64_t count = 1);

  // Saying the same again has no effect.
  void add_notice(Notice notice);

  // Whether absorb() would only add to counts, so that no place is wanted of `other`.
  bool knows_all_of(const TraceReport& other) const;
  void absorb(const TraceReport& other);

  // As wait() gives it, for a traced command that has ended by itself.
  void set_command_status(int status) { command_status_ = status; }
  std::optional<int> command_status() const { return command_status_; }

  const std::vector<Entry>& losses() const { return losses_; }
  const std::vector<Notice>& notices() const { return notices_; }
  std::uint64_t total(Loss kind) const;

 private:
  std::vector<Entry> losses_;
  std::vector<Notice> notices_;
  std::optional<int> command_status_;
};

// One line for the user: "trace.log: line 12: not a system call; 3 records skipped".
std::string describe(const TraceReport::Entry& loss);

}  // namespace dtq
