// Carries events from the tracer's thread to the thread that reads the source.
#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/file_descriptor.h"
#include "runtime/trace/live/event_queue.h"

namespace dtq::live {

// It is bounded. While it is full the tracer waits, and so does each thread that stops.
class Mailbox {
 public:
  Mailbox();

  // Gives the encoded events one time: `time` if that is still possible, and otherwise the present.
  void post(std::string_view events, std::optional<Time> time = std::nullopt);
  void post_notice(Notice notice);
  // No thread is left, or the tracer cannot go on.
  void post_end(std::exception_ptr failure);

  // As in Backend. Rethrows the tracer's failure.
  Time drain(EventQueue& queue);
  int doorbell() const { return doorbell_.get(); }
  bool has_ended() const;

  // From now on events are thrown away.
  void close();
  bool wait_for_end(std::chrono::milliseconds limit);

 private:
  bool is_filled_to(std::size_t percent) const;

  FileDescriptor doorbell_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::string events_;
  std::size_t posts_ = 0;
  std::vector<Notice> notices_;
  // No event may be given an earlier time.
  Time floor_ = 0;
  bool has_rung_ = false;
  bool is_closed_ = false;
  bool has_ended_ = false;
  std::exception_ptr failure_;

  // The reader's.
  std::string taken_;
};

}  // namespace dtq::live
