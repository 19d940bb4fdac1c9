#include "runtime/trace/providers/interrupt_provider.h"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>

#include "runtime/abi/capture_plan.h"
#include "runtime/trace/model/known_tracepoints.h"
#include "runtime/trace/model/tracepoint_format.h"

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

std::set<std::string> present_handlers() {
  std::error_code ignored;
  std::set<std::string> names;
  for (const auto& line : std::filesystem::directory_iterator("/sys/kernel/irq", ignored)) {
    std::ifstream actions(line.path() / "actions");
    for (std::string name; std::getline(actions, name, ',');) {
      names.insert(name.substr(0, name.find('\n')));
    }
  }
  names.erase("");
  return names;
}

}  // namespace

void InterruptProvider::choose(TracepointChoice& choice) {
  choose_hard(choice);
  choose_soft(choice, true);
  choose_soft(choice, false);
  for (const auto& [provider, group, name] : known_tracepoints()) {
    if (const TracepointFormat* format =
            group == "irq_vectors" ? choice.find(group, name, {"vector"}) : nullptr) {
      const ProbeId probe =
          offer("vector", name.substr(0, name.rfind('_')), name.ends_with("_entry"));
      const auto handler = [this, probe, field = format->find("vector")](std::string_view payload,
                                                                         const Moment& moment) {
        fire(probe, field->number(payload), moment);
      };
      choice.take({format, handler, {probe}});
    }
  }
}

ProbeId InterruptProvider::offer(const char* kind, std::string handler, bool is_entry) {
  // A description can hold neither of these: "ehci_hcd:usb1", "PCIe PME".
  std::ranges::replace_if(handler, [](char c) { return c == ':' || c == ' '; }, '_');
  return rows_->offer({"intr", kind, std::move(handler), is_entry ? "entry" : "return"});
}

ProbeId InterruptProvider::offer_hard(std::string_view handler, bool is_entry) {
  auto known = hard_probes_.find(handler);
  if (known == hard_probes_.end()) {
    const bool has_room = !handler.empty() && hard_probes_.size() < max_handlers;
    known = hard_probes_.try_emplace(std::string(has_room ? handler : unknown_handler)).first;
  }
  ProbeId& probe = known->second[is_entry ? 0 : 1];
  return probe = probe != 0 ? probe : offer("hard", known->first, is_entry);
}

std::vector<ProbeId> InterruptProvider::offer_known_handlers(bool is_entry) {
  std::vector<ProbeId> probes = {offer_hard(unknown_handler, is_entry)};
  for (const std::string& name :
       rows_->contents().info.is_live ? present_handlers() : std::set<std::string>()) {
    probes.push_back(offer_hard(name, is_entry));
  }
  return probes;
}

void InterruptProvider::choose_hard(TracepointChoice& choice) {
  const TracepointFormat* entry = choice.find("irq", "irq_handler_entry", {"irq"});
  const TracepointFormat* exit = choice.find("irq", "irq_handler_exit", {"irq", "ret"});
  has_hard_entries_ = entry != nullptr && entry->find("name") != nullptr;
  has_hard_returns_ = has_hard_entries_ && exit != nullptr;
  if (!has_hard_entries_) {
    return;
  }
  const bool is_needed =
      rows_->is_started() &&
      std::ranges::any_of(rows_->plan().enablings, [&](const Enabling& enabling) {
        return may_yet_offer(enabling.pattern);
      });
  const auto on_entry = [this, line = entry->find("irq"), name = entry->find("name")](
                            std::string_view payload, const Moment& moment) {
    const std::string_view handler = name->text(payload).value_or("");
    fire(offer_hard(handler, true), line->number(payload), moment);
    if (has_hard_returns_) {
      running_[{moment.cpu, line->number(payload)}] = offer_hard(handler, false);
    }
  };
  const std::vector<ProbeId> entries = offer_known_handlers(true);
  const std::vector<ProbeId> returns =
      has_hard_returns_ ? offer_known_handlers(false) : std::vector<ProbeId>();
  choice.take({entry, on_entry, entries, returns, false, is_needed});
  if (has_hard_returns_) {
    const auto on_exit = [this, line = exit->find("irq"), result = exit->find("ret")](
                             std::string_view payload, const Moment& moment) {
      const auto found = running_.find({moment.cpu, line->number(payload)});
      fire(found != running_.end() ? found->second : offer_hard(unknown_handler, false),
           line->number(payload), moment, result->integer(payload));
    };
    choice.take({exit, on_exit, returns, {}, false, is_needed});
  }
}

void InterruptProvider::choose_soft(TracepointChoice& choice, bool is_entry) {
  const TracepointFormat* format =
      choice.find("irq", is_entry ? "softirq_entry" : "softirq_exit", {"vec"});
  if (format == nullptr) {
    return;
  }
  std::vector<ProbeId> probes;
  std::ranges::transform(soft_names, std::back_inserter(probes),
                         [&](const char* name) { return offer("soft", name, is_entry); });
  const auto handler = [this, probes, field = format->find("vec")](std::string_view payload,
                                                                   const Moment& moment) {
    const Word number = field->number(payload);
    fire(probes[std::min(static_cast<std::size_t>(number), probes.size() - 1)], number, moment);
  };
  choice.take({format, handler, probes});
}

bool InterruptProvider::may_yet_offer(const ProbeName& pattern) const {
  const auto may_match = [&](const char* name) {
    return pattern_matches({pattern.provider, pattern.module, "", pattern.name},
                           {"intr", "hard", "", name});
  };
  // A description with no provider, such as `read:entry`, is not taken to mean a device.
  return !pattern.provider.empty() &&
         ((has_hard_entries_ && may_match("entry")) || (has_hard_returns_ && may_match("return")));
}

void InterruptProvider::fire(ProbeId probe, Word number, const Moment& moment,
                             std::optional<Word> result) const {
  if (rows_->fire(probe, moment)) {
    rows_->set_argument(0, number);
    rows_->set_argument(1, result);
  }
}

}  // namespace dtq
