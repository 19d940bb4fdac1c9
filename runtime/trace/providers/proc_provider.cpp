#include "runtime/trace/providers/proc_provider.h"

#include <utility>

namespace dtq {
namespace {

using Event = ProcProvider::Event;

constexpr std::array probe_names = {
    "create",       "lwp-create", "start", "lwp-start",   "exec",          "exec-success",
    "exec-failure", "lwp-exit",   "exit",  "signal-send", "signal-handle",
};

constexpr const char* signal_number_field = "args[1]->si_signo";

Signature signature_of(Event event, const Signature& context) {
  Signature signature = context;
  if (event == Event::lwp_create || event == Event::signal_send) {
    add_lwpsinfo_argument(signature);
  }
  if (event == Event::create || event == Event::lwp_create || event == Event::signal_send) {
    add_psinfo_argument(signature);
  }
  if (event == Event::exec) {
    add_string_argument(signature);
  }
  if (event == Event::exec_failure || event == Event::exit || event == Event::signal_send ||
      event == Event::signal_handle) {
    add_integer_argument(signature, "int");
  }
  if (event == Event::signal_handle) {
    signature.argument_types.emplace_back("siginfo_t *");  // stdlib/signals.d has its other members
    signature.fields.push_back({signal_number_field});
  }
  return signature;
}

}  // namespace

void ProcProvider::offer(std::initializer_list<Event> events) {
  for (const Event event : events) {
    const auto index = static_cast<std::size_t>(event);
    probes_[index] =
        catalogue_->add({.name = {"proc", "vmlinux", "", probe_names[index]},
                         .signature = catalogue_->add_signature(signature_of(event, context_))});
  }
}

void ProcProvider::start(ProbeFilter& filter) {
  writer_.emplace(filter);
  signal_number_ = filter.plan().integer_column(signal_number_field);
  for (int index = 0; index < 3; ++index) {
    arguments_.emplace_back(filter.plan(), index);
  }
}

bool ProcProvider::fire(Event event, const Moment& moment, Batch& batch) {
  const std::optional<ProbeId> probe = probes_[static_cast<std::size_t>(event)];
  return probe && writer_->fire(*probe, moment, batch);
}

void ProcProvider::forked(const Moment& moment, const Subject& child, Batch& batch) {
  if (child.pid == child.tid && fire(Event::create, moment, batch)) {
    arguments_[0].set_psinfo(child, batch);
  }
  if (fire(Event::lwp_create, moment, batch)) {
    arguments_[0].set_lwpsinfo(child, batch);
    arguments_[1].set_psinfo(child, batch);
  }
}

void ProcProvider::started(const Moment& moment, Batch& batch) {
  if (moment.thread.pid == moment.thread.tid) {
    fire(Event::start, moment, batch);
  }
  fire(Event::lwp_start, moment, batch);
}

void ProcProvider::exec_began(const Moment& moment, std::optional<std::string_view> path,
                              Batch& batch) {
  if (!fire(Event::exec, moment, batch)) {
    return;
  }
  if (path) {
    arguments_[0].set_string(*path, batch);
  } else {
    arguments_[0].set_missing(batch);
  }
}

void ProcProvider::exec_succeeded(const Moment& moment, Batch& batch) {
  fire(Event::exec_success, moment, batch);
}

void ProcProvider::exec_failed(const Moment& moment, int error, Batch& batch) {
  if (fire(Event::exec_failure, moment, batch)) {
    arguments_[0].set_integer(error, batch);
  }
}

void ProcProvider::thread_exited(const Moment& moment, Batch& batch) {
  fire(Event::lwp_exit, moment, batch);
}

void ProcProvider::process_exited(const Moment& moment, std::optional<int> reason, Batch& batch) {
  if (!fire(Event::exit, moment, batch)) {
    return;
  }
  if (reason) {
    arguments_[0].set_integer(*reason, batch);
  } else {
    arguments_[0].set_missing(batch);
  }
}

void ProcProvider::signal_sent(const Moment& moment, const Subject& receiver, int signal,
                               Batch& batch) {
  if (fire(Event::signal_send, moment, batch)) {
    arguments_[0].set_lwpsinfo(receiver, batch);
    arguments_[1].set_psinfo(receiver, batch);
    arguments_[2].set_integer(signal, batch);
  }
}

void ProcProvider::signal_handled(const Moment& moment, int signal, Batch& batch) {
  if (fire(Event::signal_handle, moment, batch)) {
    arguments_[0].set_integer(signal, batch);
    arguments_[1].set_missing(batch);  // the siginfo_t
    batch.set(signal_number_, signal);
    arguments_[2].set_missing(batch);  // the handler
  }
}

}  // namespace dtq
