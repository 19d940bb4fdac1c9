// How a decoder's process hands events to dtq's; see decoder_process.h. A message is its length,
// its type, and its parts in the order of the Sender's parameters.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "runtime/trace/formats/kernel/event_store.h"

namespace dtq::kernel {

// Each call has the effect of the EventStore's of that name. A kind is known by a number of the
// sender's choosing.
class Sender {
 public:
  // The most that a library may compute between one message and the next. Past it, it is taken to
  // be going round in circles.
  static constexpr int max_silent_seconds = 30;

  explicit Sender(int fd);

  void set_facts(std::string_view machine, std::optional<std::int64_t> wall_clock_offset,
                 bool has_timestamps);
  // `text` is as in tracefs.
  void declare(std::uint32_t kind, std::string_view group, std::string_view text, int long_size);
  void name_kind(std::uint32_t kind, std::string_view group, std::string_view name, Role role);
  void add(std::uint32_t kind, const Event& event, std::string_view payload);
  void add(std::uint32_t kind, const Event& event, std::span<const Value> values);
  void add(const Event& event, const TaskRecord& record);
  void attach_stacks(const Event& entry);
  void name_address(std::uint64_t address, const Symbol& symbol);
  void report_loss(Loss kind, std::string_view cause, std::uint64_t count);
  void notice(const Notice& notice);

  // The last message. `failure` is empty if all was read.
  void finish(std::string_view failure);

 private:
  enum class Type : std::uint8_t;
  friend class Receiver;

  template <typename... Parts>
  void send(Type type, const Parts&... parts);
  void flush();

  int fd_;
  std::string buffer_;
};

class Receiver {
 public:
  // Acts on the whole messages at the start of `bytes`, and says how many bytes they took. Throws
  // Error if one makes no sense.
  std::size_t receive(std::string_view bytes, EventStore& store);

  // Set by the last message.
  const std::optional<std::string>& failure() const { return failure_; }

 private:
  class Parts;

  void act(Parts& parts, EventStore& store);
  void declare(Parts& parts, EventStore& store);
  void add(Parts& parts, bool has_values, EventStore& store);

  boost::unordered_flat_map<std::uint32_t, Kind*> kinds_;
  std::vector<Value> values_;
  std::optional<std::string> failure_;
};

}  // namespace dtq::kernel
