#include "runtime/trace/providers/sched_provider.h"

namespace dtq {
namespace {

using Event = SchedProvider::Event;

constexpr std::array probe_names = {"on-cpu", "off-cpu", "sleep",  "preempt",
                                    "wakeup", "enqueue", "dequeue"};
constexpr const char* cpu_id_field = "args[2]->cpu_id";
constexpr int max_arguments = 3;

int argument_count(Event event) {
  switch (event) {
    case Event::off_cpu:
    case Event::wakeup:
      return 2;
    case Event::enqueue:
    case Event::dequeue:
      return 3;
    default:
      return 0;
  }
}

Signature signature_of(Event event, const Signature& context) {
  Signature signature = context;
  if (argument_count(event) >= 2) {
    add_lwpsinfo_argument(signature);
    add_psinfo_argument(signature);
  }
  if (argument_count(event) >= 3) {
    signature.argument_types.emplace_back("cpuinfo_t *");
    signature.fields.push_back({cpu_id_field});
  }
  return signature;
}

}  // namespace

void SchedProvider::offer(std::initializer_list<Event> events) {
  for (const Event event : events) {
    const auto index = static_cast<std::size_t>(event);
    probes_[index] =
        catalogue_->add({.name = {"sched", "vmlinux", "", probe_names[index]},
                         .signature = catalogue_->add_signature(signature_of(event, context_))});
  }
}

void SchedProvider::start(ProbeFilter& filter) {
  writer_.emplace(filter);
  for (int index = 0; index < max_arguments; ++index) {
    arguments_.emplace_back(filter.plan(), index);
  }
  cpu_id_ = filter.plan().integer_column(cpu_id_field);
}

void SchedProvider::fire(Event event, const Moment& moment, Batch& batch,
                         const std::optional<Subject>& subject, std::optional<std::int32_t> cpu) {
  const std::optional<ProbeId> probe = probes_[static_cast<std::size_t>(event)];
  if (!probe || !writer_->fire(*probe, moment, batch)) {
    return;
  }
  for (int index = 0; index < argument_count(event); ++index) {
    arguments_[index].set_missing(batch);  // argN would be a kernel address
  }
  if (subject) {
    arguments_[0].set_lwpsinfo(*subject, batch);
    arguments_[1].set_psinfo(*subject, batch);
  }
  if (cpu) {
    batch.set(cpu_id_, *cpu);
  }
}

}  // namespace dtq
