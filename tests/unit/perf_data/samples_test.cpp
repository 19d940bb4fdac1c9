// event::: and profile.
#include "recording.h"

namespace dtq::test {
namespace {

TEST_CASE("perf.data: each kind of tracepoint field is an argument") {
  Recording recording;
  const auto event = recording.add_tracepoint(
      "demo", "fields",
      {"short small;8;2;1", "unsigned char flags;10;1;0", "u8 address[4];12;4;0",
       "char comm[8];16;8;0", "__data_loc char[] path;24;4;0", "__rel_loc char[] note;28;4;0",
       "u64 ip;32;8;0"});
  recording.hit(event, {.time = 1},
                pack(std::int16_t{-2}, '\xff', '\0', 0x0100'007f) + "no-NUL!!" +
                    pack((5 << 16) | 40, (3 << 16) | 13, Word{99}) + padded("/tmp", 1) +
                    padded("hi", 1));
  CHECK(fire(recording, {{"sdt", "demo", "", "fields"}},
             {{"args->small"},
              {"args->flags"},
              {"args->address[0]"},
              {"args->address[3]"},
              {"args->comm", FieldType::string},
              {"args->path", FieldType::string},
              {"args->note", FieldType::string},
              {"args->ip"},
              {"args->common_pid"},
              {"arg0"},
              {"arg6"}}) == Lines{"1 :100/100 fields -2 255 127 1 no-NUL!! /tmp hi 99 100 -2 -"});
}

TEST_CASE("perf.data: a field that lies outside its payload is missing") {
  Recording recording;
  const auto event = recording.add_tracepoint(
      "demo", "short", {"__data_loc char[] path;8;4;0", "long beyond;64;8;1"});
  recording.hit(event, {.time = 1}, pack((200 << 16) | 12));
  CHECK(fire(recording, {all("event")}, {{"args->path", FieldType::string}, {"args->beyond"}}) ==
        Lines{"1 :100/100 short - -"});
}

TEST_CASE("perf.data: the parts of varying length are stepped over") {
  Recording recording;
  const auto plain = recording.add_cpu_clock();
  const auto rich = recording.add_event("mem-loads", PERF_TYPE_RAW, 0x1cd);
  perf_event_attr& attr = recording.attr(rich);
  attr.sample_type |= PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN |
                      PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER |
                      PERF_SAMPLE_WEIGHT_STRUCT | PERF_SAMPLE_REGS_INTR | PERF_SAMPLE_PHYS_ADDR;
  attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_ID;
  attr.branch_sample_type = PERF_SAMPLE_BRANCH_HW_INDEX;
  attr.sample_regs_user = 0b1011;
  attr.sample_regs_intr = 0b11;
  const std::string period = words({17});
  const std::string counters = words({2, 1000, 61, rich, 62, plain});
  const std::string callchain = words({3, 1, 2, 3});
  const std::string branches = words({1, -1, 1, 2, 3});
  const std::string registers = words({PERF_SAMPLE_REGS_ABI_64, 1, 2, 3});
  const std::string stack = words({16, 1, 2, 8});
  const std::string no_registers = words({PERF_SAMPLE_REGS_ABI_NONE});
  recording.sample(rich, {.time = 1},
                   period + counters + callchain + branches + registers + stack + pack(250, 9) +
                       no_registers + words({4096}));
  recording.sample(plain, {.time = 2});
  CHECK(fire(recording, {all("event")},
             {{"args->period"},
              {"args->values[0]"},
              {"args->values[1]"},
              {"args->weight"},
              {"args->phys_addr"}}) ==
        Lines{"1 :100/100 mem-loads 17 61 62 250 4096", "2 :100/100 cpu-clock 1 - - - -"});
}

TEST_CASE("perf.data: events are named without their modifiers") {
  Recording recording;
  recording.add_event("cycles:ppp", PERF_TYPE_HARDWARE, 0);
  recording.add_event("cpu_atom/cycles:P/", PERF_TYPE_HARDWARE, 7ULL << 32);
  recording.add_event("task-clock/period=100/u", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK);
  recording.add_event("cpu/event=0x3c,umask=1/k", PERF_TYPE_RAW, 0x13c);
  recording.add_event("", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
  recording.add_event("dummy:HG", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
  CHECK(offered(recording, "event") == Lines{"cpu::event=0x3c,umask=1", "cpu_atom::cycles",
                                             "hardware::cycles", "software::page-faults",
                                             "software::task-clock"});
}

TEST_CASE("perf.data: profile fires on one time event, with the pc of the mode that ran") {
  Recording recording;
  const auto cycles = recording.add_event("cycles", PERF_TYPE_HARDWARE, 0);
  const auto clock = recording.add_cpu_clock();
  const auto second_clock = recording.add_cpu_clock();
  recording.attr(clock).sample_period = recording.attr(second_clock).sample_period = 4'000'000;
  recording.sample(cycles, {.time = 1});
  recording.sample(clock, {.time = 2});
  recording.sample(second_clock, {.time = 3});
  recording.sample(clock, {.time = 4}, "", PERF_RECORD_MISC_USER);
  CHECK(fire(recording, {{"profile", "", "", "profile-997"}}, {{"arg0"}, {"arg1"}}) ==
        Lines{"2 :100/100 profile-250 -4096 0", "4 :100/100 profile-250 0 16384"});
}

TEST_CASE("perf.data: profile fires on the cycles of both kinds of core") {
  Recording recording;
  for (const std::uint64_t pmu : {4, 7}) {
    const auto event = recording.add_event("cpu_any/cycles/", PERF_TYPE_HARDWARE, pmu << 32);
    recording.attr(event).freq = 1;
    recording.attr(event).sample_freq = 4000;
    recording.sample(event, {.time = pmu});
  }
  CHECK(fire(recording, {all("profile")}) ==
        Lines{"4 :100/100 profile-4000", "7 :100/100 profile-4000"});
}

TEST_CASE("perf.data: there is no profile probe without samples of time") {
  Recording recording;
  recording.add_event("instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
  const auto member = recording.add_event("cycles", PERF_TYPE_HARDWARE, 0);
  recording.attr(member).sample_period = 0;
  CHECK(offered(recording, "profile").empty());
}

}  // namespace
}  // namespace dtq::test
