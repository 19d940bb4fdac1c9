// Turns libbabeltrace2's messages into events.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/trace/formats/ctf/field_values.h"
#include "runtime/trace/formats/ctf/lttng_kernel.h"
#include "runtime/trace/formats/kernel/decoder_channel.h"

namespace dtq::ctf {

class MessageDecoder {
 public:
  MessageDecoder(const Babeltrace& bt, kernel::Sender& sender)
      : bt_(&bt), sender_(&sender), fields_(bt) {}

  void take(const bt_message* message);

 private:
  // What holds for all the events of one class.
  struct Class {
    // That of its twin in the kernel's terms is the next.
    std::uint32_t kind = 0;
    std::string name = {};
    bool is_from_kernel = false;
    std::optional<KernelName> kernel_name = {};
    // Where each process has buffers of its own, the trace names it.
    std::optional<std::int32_t> pid = {};
    std::string process_name = {};
  };

  const Class& class_of(const bt_event* event);
  const bt_value* environment(const bt_event* event, const char* name) const;
  std::string environment_text(const bt_event* event, const char* name) const;
  void begin_trace(const bt_message* message, const bt_clock_class* clock);
  std::optional<Time> time_of(const bt_message* message);
  void take_event(const bt_message* message);
  void find_task(const Class& type, std::span<const kernel::Value> context, kernel::Event& event);
  void tell_of_tasks(const Class& type, std::span<const kernel::Value> payload,
                     kernel::Event event);

  const Babeltrace* bt_;
  kernel::Sender* sender_;
  FieldValues fields_;
  KernelFields kernel_fields_;
  boost::unordered_flat_map<const bt_event_class*, Class> classes_;
  // Where `timestamp` is 0, in nanoseconds from the clocks' origin. Set by the first event.
  std::optional<std::int64_t> base_;
  bool has_told_of_threads_ = false;
};

}  // namespace dtq::ctf
