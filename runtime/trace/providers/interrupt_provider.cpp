#include "runtime/trace/providers/interrupt_provider.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string_view>

namespace dtq {
namespace {

// For a handler that was running when the trace began, and a number that has no name.
constexpr const char* unknown_handler = "unknown";
// A damaged trace could otherwise make a probe of every event.
constexpr std::size_t max_handlers = 4096;

// By number, as /proc/softirqs names them.
constexpr std::array soft_names = {"HI",      "TIMER",    "NET_TX",       "NET_RX",
                                   "BLOCK",   "IRQ_POLL", "TASKLET",      "SCHED",
                                   "HRTIMER", "RCU",      unknown_handler};

// x86's.
constexpr std::array vector_tracepoints = {
    "local_timer_entry",
    "local_timer_exit",
    "reschedule_entry",
    "reschedule_exit",
    "call_function_entry",
    "call_function_exit",
    "call_function_single_entry",
    "call_function_single_exit",
    "irq_work_entry",
    "irq_work_exit",
    "x86_platform_ipi_entry",
    "x86_platform_ipi_exit",
    "spurious_apic_entry",
    "spurious_apic_exit",
    "error_apic_entry",
    "error_apic_exit",
    "thermal_apic_entry",
    "thermal_apic_exit",
    "threshold_apic_entry",
    "threshold_apic_exit",
    "deferred_error_apic_entry",
    "deferred_error_apic_exit",
};

}  // namespace

std::vector<TracepointName> InterruptProvider::candidates() {
  std::vector<TracepointName> names;
  for (const char* name :
       {"irq_handler_entry", "irq_handler_exit", "softirq_entry", "softirq_exit"}) {
    names.push_back({"intr", "irq", name});
  }
  for (const char* name : vector_tracepoints) {
    names.push_back({"intr", "irq_vectors", name});
  }
  return names;
}

InterruptProvider::InterruptProvider(Catalogue& catalogue, TracepointChoice& choice,
                                     const SystemFacts& facts, const Signature& context)
    : catalogue_(&catalogue), context_(context) {
  choose_hard(choice);
  if (hard_entry_ != nullptr && facts.is_live) {
    offer_present_handlers();
  }
  choose_soft(choice, true);
  choose_soft(choice, false);
  choose_vectors(choice);
}

ProbeId InterruptProvider::offer(const char* kind, std::string handler, bool is_entry) {
  if (signature_ == nullptr) {
    signature_ = catalogue_->add_signature(context_);
  }
  return catalogue_->add(
      {{"intr", kind, std::move(handler), is_entry ? "entry" : "return"}, signature_});
}

const InterruptProvider::Probes& InterruptProvider::offer_hard(std::string_view handler) {
  if (const auto known = hard_probes_.find(handler); known != hard_probes_.end()) {
    return known->second;
  }
  if (hard_probes_.size() == max_handlers) {
    return hard_probes_.at(unknown_handler);
  }
  // A description can hold neither of these: "ehci_hcd:usb1", "PCIe PME".
  std::string name(handler);
  std::ranges::replace_if(name, [](char c) { return c == ':' || c == ' '; }, '_');
  Probes probes = {offer("hard", name, true)};
  hard_entry_->probes.push_back(probes.entry);
  if (hard_exit_ != nullptr) {
    probes.exit = offer("hard", name, false);
    hard_exit_->probes.push_back(probes.exit);
    hard_entry_->informs.push_back(probes.exit);
  }
  return hard_probes_.emplace(handler, probes).first->second;
}

void InterruptProvider::offer_present_handlers() {
  std::error_code ignored;
  std::vector<std::string> names;
  for (const auto& line : std::filesystem::directory_iterator("/sys/kernel/irq", ignored)) {
    std::ifstream actions(line.path() / "actions");
    for (std::string name; std::getline(actions, name, ',');) {
      names.push_back(name.substr(0, name.find('\n')));
    }
  }
  std::erase(names, "");
  std::ranges::sort(names);
  for (const std::string& name : names) {
    offer_hard(name);
  }
}

void InterruptProvider::choose_hard(TracepointChoice& choice) {
  const TracepointFormat* entry = choice.find("irq", "irq_handler_entry", {"irq"});
  if (entry == nullptr || entry->find("name") == nullptr) {
    return;
  }
  const auto on_entry = [this, line = entry->find("irq"), name = entry->find("name")](
                            std::string_view payload, const Moment& moment, Batch& batch) {
    const std::string_view handler = name->text(payload).value_or("");
    const Probes& probes = offer_hard(handler.empty() ? unknown_handler : handler);
    running_[{moment.cpu.value_or(0), *line->integer(payload)}] = probes.exit;
    fire(probes.entry, *line->integer(payload), moment, batch);
  };
  hard_entry_ = &choice.take({entry, on_entry});

  if (const TracepointFormat* exit = choice.find("irq", "irq_handler_exit", {"irq", "ret"})) {
    const auto on_exit = [this, line = exit->find("irq"), result = exit->find("ret")](
                             std::string_view payload, const Moment& moment, Batch& batch) {
      const auto found = running_.find({moment.cpu.value_or(0), *line->integer(payload)});
      fire(found != running_.end() ? found->second : offer_hard(unknown_handler).exit,
           *line->integer(payload), moment, batch, result->integer(payload));
    };
    hard_exit_ = &choice.take({exit, on_exit});
  }
  offer_hard(unknown_handler);
}

void InterruptProvider::choose_soft(TracepointChoice& choice, bool is_entry) {
  const TracepointFormat* format =
      choice.find("irq", is_entry ? "softirq_entry" : "softirq_exit", {"vec"});
  if (format == nullptr) {
    return;
  }
  std::vector<ProbeId> probes;
  probes.reserve(soft_names.size());
  for (const char* name : soft_names) {
    probes.push_back(offer("soft", name, is_entry));
  }
  const auto handler = [this, probes, field = format->find("vec")](
                           std::string_view payload, const Moment& moment, Batch& batch) {
    const Word number = *field->integer(payload);
    fire(probes[std::min(static_cast<std::size_t>(number), probes.size() - 1)], number, moment,
         batch);
  };
  choice.take({format, handler, probes});
}

void InterruptProvider::choose_vectors(TracepointChoice& choice) {
  for (const std::string_view name : vector_tracepoints) {
    const TracepointFormat* format = choice.find("irq_vectors", name, {"vector"});
    if (format == nullptr) {
      continue;
    }
    const ProbeId probe =
        offer("vector", std::string(name.substr(0, name.rfind('_'))), name.ends_with("_entry"));
    const auto handler = [this, probe, field = format->find("vector")](
                             std::string_view payload, const Moment& moment, Batch& batch) {
      fire(probe, *field->integer(payload), moment, batch);
    };
    choice.take({format, handler, {probe}});
  }
}

bool InterruptProvider::may_yet_offer(const ProbeName& pattern) const {
  const auto may_match = [&](const char* name) {
    return pattern_matches({pattern.provider, pattern.module, "", pattern.name},
                           {"intr", "hard", "", name});
  };
  // A description with no provider, such as `read:entry`, is not taken to mean a device.
  return !pattern.provider.empty() && ((hard_entry_ != nullptr && may_match("entry")) ||
                                       (hard_exit_ != nullptr && may_match("return")));
}

void InterruptProvider::start(ProbeFilter& filter) {
  writer_.emplace(filter);
  number_ = filter.plan().argument_column(0);
  result_ = filter.plan().argument_column(1);
  for (const Enabling& enabling : filter.plan().enablings) {
    for (ChosenTracepoint* tracepoint : {hard_entry_, hard_exit_}) {
      if (tracepoint != nullptr && may_yet_offer(enabling.pattern)) {
        tracepoint->is_needed = true;
      }
    }
  }
}

void InterruptProvider::fire(ProbeId probe, Word number, const Moment& moment, Batch& batch,
                             std::optional<Word> result) const {
  if (writer_->fire(probe, moment, batch)) {
    batch.set(number_, number);
    set_or_miss(result_, result, batch);
  }
}

}  // namespace dtq
