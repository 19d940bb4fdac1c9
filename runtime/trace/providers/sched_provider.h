#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <vector>

#include "runtime/trace/providers/provider.h"

namespace dtq {

// sched::: — threads on their way to and from the CPUs.
class SchedProvider {
 public:
  enum class Event : std::uint8_t {
    on_cpu,   // in the thread that begins to run
    off_cpu,  // in the thread that stops; args are the next thread and its process
    sleep,    // before off-cpu, if the thread waits for something
    preempt,  // before off-cpu, if it could have gone on
    wakeup,   // in the waker; args are the sleeping thread and its process
    enqueue,  // a thread begins to wait for a CPU; args are the thread, its process and the CPU
    dequeue,  // that wait ends; the same args
  };

  SchedProvider(Catalogue& catalogue, const Signature& context)
      : catalogue_(&catalogue), context_(context) {}

  // Reporting an event that has not been offered does nothing.
  void offer(std::initializer_list<Event> events);
  void start(ProbeFilter& filter);

  // `subject` and `cpu` are the probe's arguments, as far as it has them and the trace tells.
  void fire(Event event, const Moment& moment, Batch& batch,
            const std::optional<Subject>& subject = {}, std::optional<std::int32_t> cpu = {});

 private:
  static constexpr std::size_t event_count = static_cast<std::size_t>(Event::dequeue) + 1;

  Catalogue* catalogue_;
  Signature context_;
  std::array<std::optional<ProbeId>, event_count> probes_;
  std::optional<RowWriter> writer_;
  std::vector<ArgumentColumns> arguments_;
  Column cpu_id_;
};

}  // namespace dtq
