#include "runtime/trace/providers/sample_provider.h"

#include <fmt/format.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <utility>

#include "runtime/base/glob.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/notice.h"

namespace dtq {

SampleProvider::SampleProvider(RowWriter& rows)
    : rows_(&rows),
      contents_(&rows.contents()),
      period_(&rows.column("args->period")),
      address_(&rows.column("args->address")) {}

// A sample comes with stacks, but with no other memory.
const Signature* SampleProvider::signature_with(const char* field, FieldType type, bool has_it) {
  const Signature*& known = signatures_[has_it ? field : ""];
  if (known == nullptr) {
    Signature* signature = rows_->add_signature(has_it ? Signature{{{field, type}}} : Signature());
    signature->has_memory = false;
    known = signature;
  }
  return known;
}

void SampleProvider::add(std::uint32_t type, const Output& output) {
  if (std::ranges::count(outputs_[type], output.probe, &Output::probe) == 0) {
    outputs_[type].push_back(output);
  }
}

void SampleProvider::add_profile(std::uint32_t type, std::string name,
                                 std::optional<std::uint64_t> rate) {
  const Signature* signature = signature_with("", {}, false);
  if (const Signature* own =
          type < contents_->types.size() ? contents_->types[type].signature : nullptr) {
    const Signature*& known = signatures_[std::to_string(type)];
    signature = known = known != nullptr ? known : rows_->add_signature(*own);
  }
  add(type,
      {rows_->source().catalogue.add({{"profile", "", "", std::move(name)}, signature, rate})});
}

void SampleProvider::add_counter(std::uint32_t type, std::string name, const CounterSpec& modes) {
  const bool has_period =
      !contents_->is_learned || contents_->types[type].has_measure(measure_period);
  const Signature* signature = signature_with("args->period", FieldType::int64, has_period);
  add(type, {.probe = rows_->offer({"cpc", "", "", std::move(name)}, signature), .counter = modes});
}

ProbeId SampleProvider::offer_fault(PageFault fault, bool has_address) {
  constexpr std::array names = {"as_fault", "maj_fault", "as_fault_done"};
  return rows_->offer({"vminfo", "vmlinux", "", names.at(static_cast<std::size_t>(fault))},
                      signature_with("args->address", FieldType::uint64, has_address));
}

void SampleProvider::add_fault(std::uint32_t type, PageFault fault) {
  add(type, {offer_fault(fault, contents_->types[type].has_measure(measure_addr)), true});
  tells_faults_ |= fault == PageFault::any;
}

void SampleProvider::offer_recorded() {
  outputs_.clear();
  for (std::uint32_t index = 0; index < contents_->types.size(); ++index) {
    const EventType& type = contents_->types[index];
    if (const auto name = type.counter ? type.counter->probe_name() : std::nullopt) {
      add_counter(index, *name, *type.counter);
    }
    if (const std::optional<std::uint64_t> rate = type.clock_rate) {
      add_profile(index, rate == 0 ? "profile-samples" : fmt::format("profile-{}", *rate), rate);
    }
  }
  offer_faults();
  for (const ProbeName& pattern : std::exchange(spellings_, {})) {
    discover(pattern);
  }
}

std::optional<std::uint32_t> SampleProvider::find_software(std::uint64_t config) const {
  const auto found = std::ranges::find_if(contents_->types, [&](const EventType& type) {
    return type.counter && type.counter->type == PERF_TYPE_SOFTWARE &&
           type.counter->config == config;
  });
  return found == contents_->types.end()
             ? std::nullopt
             : std::optional<std::uint32_t>(found - contents_->types.begin());
}

void SampleProvider::offer_faults() {
  const std::optional<std::uint32_t> all = find_software(PERF_COUNT_SW_PAGE_FAULTS);
  const std::optional<std::uint32_t> minor = find_software(PERF_COUNT_SW_PAGE_FAULTS_MIN);
  const std::optional<std::uint32_t> major = find_software(PERF_COUNT_SW_PAGE_FAULTS_MAJ);
  const auto add_to = [&](std::initializer_list<std::optional<std::uint32_t>> types,
                          PageFault fault) {
    for (const std::optional<std::uint32_t> type : types) {
      if (type) {
        add_fault(*type, fault);
      }
    }
  };
  if (all) {
    add_to({all}, PageFault::any);
  } else if (minor && major) {
    add_to({minor, major}, PageFault::any);
  }
  add_to({major}, PageFault::major);
  // Beginnings and ends pair up only if none is left out. Text does not tell the period.
  const auto is_complete = [&](std::optional<std::uint32_t> type) {
    return contents_->is_learned || (type && contents_->types[*type].counter->period == 1);
  };
  if (all && minor && is_complete(all) && is_complete(minor) && is_complete(major)) {
    add_to({minor, major}, PageFault::done);
  }
}

void SampleProvider::discover(const ProbeName& pattern) {
  if (pattern.provider != "cpc" || pattern.name.empty() || pattern.name.ends_with("-samples") ||
      !is_literal(pattern.name)) {
    return;
  }
  const CounterSpec wanted = CounterSpec::parse(pattern.name);
  spellings_.push_back(pattern);
  const bool has_exact = std::ranges::count(contents_->types, wanted, &EventType::counter) != 0;
  for (std::uint32_t index = 0; index < contents_->types.size(); ++index) {
    const std::optional<CounterSpec>& own = contents_->types[index].counter;
    if (own && own->type == wanted.type && own->config == wanted.config &&
        (!has_exact || own == wanted) &&
        ((own->in_user_mode && wanted.in_user_mode) ||
         (own->in_kernel_mode && wanted.in_kernel_mode))) {
      add_counter(index, pattern.name, wanted);
    }
  }
}

void SampleProvider::explain() const {
  for (const auto& [type, outputs] : outputs_) {
    const std::optional<CounterSpec>& own = contents_->types[type].counter;
    for (const auto& [probe, is_fault, asked] : outputs) {
      if (!rows_->is_enabled(probe)) {
        continue;
      }
      if (is_fault && own->period != 1 && !contents_->is_learned) {
        rows_->notice(
            Notice::remark("faults-sampled",
                           "page faults were sampled: vminfo::: fires for some, and arg0 is "
                           "how many each stands for; `perf record -c 1` has them all"));
      }
      if (asked && (asked->period != own->period || (asked->in_user_mode && !own->in_user_mode) ||
                    (asked->in_kernel_mode && !own->in_kernel_mode))) {
        rows_->notice(Notice::remark(
            "other-counter", "cpc:::{} fires on its samples, which are those of cpc:::{}",
            rows_->source().catalogue[probe].name.name, *own->probe_name()));
      }
    }
  }
}

std::vector<ProbeId> SampleProvider::probes_of(std::uint32_t type) const {
  std::vector<ProbeId> probes;
  if (const auto found = outputs_.find(type); found != outputs_.end()) {
    std::ranges::transform(found->second, std::back_inserter(probes), &Output::probe);
  }
  return probes;
}

void SampleProvider::set_program_counter(const Event& sample) const {
  const std::size_t own = sample.header.has(in_kernel_mode) ? 0 : 1;
  const std::optional<Word> address = sample.find_word(measure_ip);
  rows_->set_argument(own, address);
  rows_->set_argument(1 - own, address ? std::optional(0) : std::nullopt);
}

// `count` is how many faults a sample stands for. In DTrace, arg1 is the statistic's kernel
// address.
void SampleProvider::fire_fault(ProbeId probe, const Moment& moment, std::optional<Word> address,
                                std::optional<Word> count) const {
  if (rows_->fire(probe, moment)) {
    rows_->set_argument(0, count);
    rows_->set_argument(1, std::nullopt);
    rows_->set(*address_, address);
  }
}

void SampleProvider::fire(const Event& sample, const Moment& moment) const {
  const auto found = outputs_.find(sample.header.number);
  if (found == outputs_.end()) {
    return;
  }
  const EventType& type = contents_->types[sample.header.number];
  // A profile file's samples have fields, and their period is how many alike the event stands for.
  if (type.signature != nullptr) {
    const ProbeId probe = found->second.front().probe;
    for (Word left = sample.word(measure_period); left > 0 && rows_->fire(probe, moment); --left) {
      set_program_counter(sample);
      set_fields(sample, rows_->batch());
    }
    return;
  }
  const std::optional<CounterSpec>& own = type.counter;
  std::optional<Word> period = sample.find_word(measure_period);
  if (!period && own && own->period != 0) {
    period = own->period;
  }
  const bool is_kernel = sample.header.has(in_kernel_mode);
  for (const auto& [probe, is_fault, counter] : found->second) {
    if (is_fault) {
      fire_fault(probe, moment, sample.find_word(measure_addr), period);
    } else if ((!counter || (is_kernel ? counter->in_kernel_mode : counter->in_user_mode)) &&
               rows_->fire(probe, moment)) {
      set_program_counter(sample);
      rows_->set(counter ? *period_ : Column(), period);
    }
  }
}

}  // namespace dtq
