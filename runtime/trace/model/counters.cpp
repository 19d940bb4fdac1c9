#include "runtime/trace/model/counters.h"

#include <fmt/core.h>
#include <fmt/format.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <vector>

#include "runtime/base/error.h"
#include "runtime/base/spelling.h"

namespace dtq {
namespace {

constexpr CounterEvent hardware(std::string_view name, perf_hw_id id) {
  return {name, PERF_TYPE_HARDWARE, id};
}

constexpr CounterEvent software(std::string_view name, perf_sw_ids id) {
  return {name, PERF_TYPE_SOFTWARE, id};
}

constexpr CounterEvent cache(std::string_view name, std::uint64_t cache, std::uint64_t operation,
                             std::uint64_t result) {
  return {name, PERF_TYPE_HW_CACHE, cache | (operation << 8) | (result << 16)};
}

constexpr CounterEvent loads(std::string_view name, perf_hw_cache_id id) {
  return cache(name, id, PERF_COUNT_HW_CACHE_OP_READ, PERF_COUNT_HW_CACHE_RESULT_ACCESS);
}

constexpr CounterEvent load_misses(std::string_view name, perf_hw_cache_id id) {
  return cache(name, id, PERF_COUNT_HW_CACHE_OP_READ, PERF_COUNT_HW_CACHE_RESULT_MISS);
}

constexpr CounterEvent stores(std::string_view name, perf_hw_cache_id id) {
  return cache(name, id, PERF_COUNT_HW_CACHE_OP_WRITE, PERF_COUNT_HW_CACHE_RESULT_ACCESS);
}

constexpr CounterEvent store_misses(std::string_view name, perf_hw_cache_id id) {
  return cache(name, id, PERF_COUNT_HW_CACHE_OP_WRITE, PERF_COUNT_HW_CACHE_RESULT_MISS);
}

constexpr std::array events = {
    hardware("cycles", PERF_COUNT_HW_CPU_CYCLES),
    hardware("cpu-cycles", PERF_COUNT_HW_CPU_CYCLES),
    hardware("instructions", PERF_COUNT_HW_INSTRUCTIONS),
    hardware("cache-references", PERF_COUNT_HW_CACHE_REFERENCES),
    hardware("cache-misses", PERF_COUNT_HW_CACHE_MISSES),
    hardware("branches", PERF_COUNT_HW_BRANCH_INSTRUCTIONS),
    hardware("branch-instructions", PERF_COUNT_HW_BRANCH_INSTRUCTIONS),
    hardware("branch-misses", PERF_COUNT_HW_BRANCH_MISSES),
    hardware("bus-cycles", PERF_COUNT_HW_BUS_CYCLES),
    hardware("stalled-cycles-frontend", PERF_COUNT_HW_STALLED_CYCLES_FRONTEND),
    hardware("stalled-cycles-backend", PERF_COUNT_HW_STALLED_CYCLES_BACKEND),
    hardware("ref-cycles", PERF_COUNT_HW_REF_CPU_CYCLES),
    loads("L1-dcache-loads", PERF_COUNT_HW_CACHE_L1D),
    load_misses("L1-dcache-load-misses", PERF_COUNT_HW_CACHE_L1D),
    stores("L1-dcache-stores", PERF_COUNT_HW_CACHE_L1D),
    load_misses("L1-icache-load-misses", PERF_COUNT_HW_CACHE_L1I),
    loads("LLC-loads", PERF_COUNT_HW_CACHE_LL),
    load_misses("LLC-load-misses", PERF_COUNT_HW_CACHE_LL),
    stores("LLC-stores", PERF_COUNT_HW_CACHE_LL),
    store_misses("LLC-store-misses", PERF_COUNT_HW_CACHE_LL),
    load_misses("dTLB-load-misses", PERF_COUNT_HW_CACHE_DTLB),
    load_misses("iTLB-load-misses", PERF_COUNT_HW_CACHE_ITLB),
    software("cpu-clock", PERF_COUNT_SW_CPU_CLOCK),
    software("task-clock", PERF_COUNT_SW_TASK_CLOCK),
    software("page-faults", PERF_COUNT_SW_PAGE_FAULTS),
    software("minor-faults", PERF_COUNT_SW_PAGE_FAULTS_MIN),
    software("major-faults", PERF_COUNT_SW_PAGE_FAULTS_MAJ),
    software("context-switches", PERF_COUNT_SW_CONTEXT_SWITCHES),
    software("cpu-migrations", PERF_COUNT_SW_CPU_MIGRATIONS),
    software("alignment-faults", PERF_COUNT_SW_ALIGNMENT_FAULTS),
    software("emulation-faults", PERF_COUNT_SW_EMULATION_FAULTS),
    hardware("PAPI_tot_cyc", PERF_COUNT_HW_CPU_CYCLES),
    hardware("PAPI_tot_ins", PERF_COUNT_HW_INSTRUCTIONS),
    hardware("PAPI_ref_cyc", PERF_COUNT_HW_REF_CPU_CYCLES),
    hardware("PAPI_br_ins", PERF_COUNT_HW_BRANCH_INSTRUCTIONS),
    hardware("PAPI_br_msp", PERF_COUNT_HW_BRANCH_MISSES),
    hardware("PAPI_res_stl", PERF_COUNT_HW_STALLED_CYCLES_BACKEND),
    hardware("PAPI_l3_tca", PERF_COUNT_HW_CACHE_REFERENCES),
    hardware("PAPI_l3_tcm", PERF_COUNT_HW_CACHE_MISSES),
    loads("PAPI_l1_dcr", PERF_COUNT_HW_CACHE_L1D),
    stores("PAPI_l1_dcw", PERF_COUNT_HW_CACHE_L1D),
    load_misses("PAPI_l1_dcm", PERF_COUNT_HW_CACHE_L1D),
    load_misses("PAPI_l1_ldm", PERF_COUNT_HW_CACHE_L1D),
    load_misses("PAPI_l1_icm", PERF_COUNT_HW_CACHE_L1I),
    load_misses("PAPI_l3_ldm", PERF_COUNT_HW_CACHE_LL),
    store_misses("PAPI_l3_stm", PERF_COUNT_HW_CACHE_LL),
    load_misses("PAPI_tlb_dm", PERF_COUNT_HW_CACHE_DTLB),
    load_misses("PAPI_tlb_im", PERF_COUNT_HW_CACHE_ITLB),
};

// Removes the last part of a name, and its hyphen.
std::string_view take_last_part(std::string_view& name) {
  const std::size_t hyphen = name.rfind('-');
  const std::string_view part = name.substr(hyphen + 1);
  name = name.substr(0, hyphen == std::string_view::npos ? 0 : hyphen);
  return part;
}

// Oracle's DTrace writes perf's names with underscores.
const CounterEvent& event_named(std::string_view name) {
  const auto is_same = [](char written, char known) {
    return written == known || (written == '_' && known == '-');
  };
  std::vector<std::string> names;
  for (const CounterEvent& event : events) {
    if (std::ranges::equal(name, event.name, is_same)) {
      return event;
    }
    names.emplace_back(event.name);
  }
  const std::optional<std::string> closest = closest_name(std::string(name), names);
  throw Error(fmt::format(
      "cpc has no event `{}`; {}", name,
      closest ? fmt::format("did you mean `{}`?", *closest)
              : "it knows perf's generic events, such as cycles, cache-misses and page-faults"));
}

std::string_view mode_of(const CounterSpec& spec) {
  if (spec.in_user_mode && spec.in_kernel_mode) {
    return "all";
  }
  return spec.in_user_mode ? "user" : "kernel";
}

}  // namespace

std::span<const CounterEvent> counter_events() {
  return events;
}

std::uint64_t usual_period(const CounterEvent& event) {
  if (event.type == PERF_TYPE_SOFTWARE) {
    return event.config <= PERF_COUNT_SW_TASK_CLOCK ? 1'000'000 : 1;
  }
  const bool is_rare = event.type == PERF_TYPE_HW_CACHE
                           ? event.config >> 16 == PERF_COUNT_HW_CACHE_RESULT_MISS
                           : event.config == PERF_COUNT_HW_CACHE_MISSES ||
                                 event.config == PERF_COUNT_HW_BRANCH_MISSES;
  return is_rare ? 10'000 : 1'000'000;
}

CounterSpec CounterSpec::parse(std::string_view name) {
  const std::string count(take_last_part(name));
  const std::string_view mode = take_last_part(name);
  std::int64_t period = 0;
  const char* end = count.data() + count.size();
  if (std::from_chars(count.data(), end, period).ptr != end || period <= 0 ||
      (mode != "user" && mode != "kernel" && mode != "all")) {
    throw Error(
        "a cpc probe is EVENT-MODE-COUNT, such as cache-misses-user-10000: MODE is user, kernel "
        "or all, and COUNT is above 0");
  }
  const CounterEvent& event = event_named(name);
  return {event.type, event.config, mode != "kernel", mode != "user",
          static_cast<std::uint64_t>(period)};
}

const CounterEvent* find_counter_event(std::uint32_t type, std::uint64_t config) {
  const auto* found = std::ranges::find_if(events, [&](const CounterEvent& event) {
    return event.type == type && event.config == config;
  });
  return found == events.end() ? nullptr : found;
}

std::optional<std::string> CounterSpec::probe_name() const {
  const CounterEvent* event = find_counter_event(type, config);
  if (event == nullptr) {
    return std::nullopt;
  }
  return fmt::format("{}-{}-{}", event->name, mode_of(*this),
                     period == 0 ? "samples" : std::to_string(period));
}

}  // namespace dtq
