
#include <algorithm>
#include <cstring>

#include "../symbols/steps.h"
#include "recording.h"
#include "runtime/trace/arch/host.h"
#include "runtime/trace/symbols/elf_file.h"
#include "runtime/trace/symbols/elf_functions.h"
#include "tests/support/live.h"
#include "tests/support/run_script.h"

namespace dtq::test {
namespace {

constexpr Word base = 0x5000'0000;
constexpr auto in_kernel = static_cast<Word>(PERF_CONTEXT_KERNEL);
constexpr auto in_user = static_cast<Word>(PERF_CONTEXT_USER);
const Field stack = {"stack", FieldType::string};
const Field ustack = {"ustack", FieldType::string};

std::string chain(std::initializer_list<Word> addresses) {
  return words({std::ssize(addresses)}) + words(addresses);
}

Word address_of(std::string_view name) {
  const auto functions = symbols::list_functions(program_path("single_step"));
  return base + static_cast<Word>(
                    std::ranges::find(functions, name, &symbols::ElfFunction::name)->file_offset);
}

std::string own_build_id() {
  return std::string(symbols::ElfFile::open(program_path("single_step"))
                         ->section_bytes(".note.gnu.build-id")
                         .substr(16));
}

// The program, with its build id in the record.
void map_program(Recording& recording, const Where& where) {
  std::string id = own_build_id();
  const auto size = static_cast<std::uint32_t>(id.size());
  id.resize(20);
  recording.kernel_record(PERF_RECORD_MMAP2, where,
                          pack(where.pid, where.tid) + words({base, 1 << 20, 0}) + pack(size) + id +
                              pack(0, 0) + padded(program_path("single_step")),
                          PERF_RECORD_MISC_USER | PERF_RECORD_MISC_MMAP_BUILD_ID);
}

void add_kernel_function(Recording& recording, Word start, std::string_view name) {
  recording.kernel_record(PERF_RECORD_KSYMBOL, {}, pack(start, 0x100, 0) + padded(name));
}

Recording::EventId with_chains(Recording& recording, Recording::EventId event) {
  recording.attr(event).sample_type |= PERF_SAMPLE_CALLCHAIN;
  return event;
}

TEST_CASE("perf.data: a call chain is two stacks, named as its process was mapped then") {
  Recording recording;
  const auto clock = with_chains(recording, recording.add_cpu_clock());
  add_kernel_function(recording, -0x10000, "do_work");
  map_program(recording, {});
  const std::string both =
      chain({in_kernel, -0xfffc, in_user, address_of("inner"), address_of("outer") + 2, 0, 5});
  const std::string user = chain({in_user, address_of("inner")});
  recording.sample(clock, {.time = 1}, both);
  recording.fork({.time = 2}, 200, 200);
  recording.comm({.time = 3}, "other", PERF_RECORD_MISC_COMM_EXEC);
  recording.exit({.time = 4, .pid = 200});
  recording.sample(clock, {.time = 5, .pid = 200}, user, PERF_RECORD_MISC_USER);
  recording.sample(clock, {.time = 6}, user, PERF_RECORD_MISC_USER);
  const Lines expected = {
      "1 :100/100 profile-1000000000 vmlinux`do_work+0x4\n "
      "single_step`inner\nsingle_step`outer+0x2\n",
      "5 :200/200 profile-1000000000  single_step`inner\n",
      fmt::format("6 other/100 profile-1000000000  {:#x}\n", address_of("inner"))};
  for (const std::string& bytes : {recording.file(), recording.pipe()}) {
    CHECK(lines_of(read_bytes(bytes, {all("profile")}, {stack, ustack}), {stack, ustack}) ==
          expected);
  }
}

TEST_CASE("perf.data: the header's build id decides whether a file names addresses") {
  Recording recording;
  const auto clock = with_chains(recording, recording.add_cpu_clock());
  const std::string path = padded(program_path("single_step"));
  recording.kernel_record(PERF_RECORD_MMAP, {}, pack(100, 100) + words({base, 1 << 20, 0}) + path,
                          PERF_RECORD_MISC_USER);
  recording.sample(clock, {.time = 1}, chain({in_user, address_of("inner")}));
  const auto read_with = [&](std::string id) {
    id.resize(24);
    recording.other_features[2] = record(0, pack(-1) + id + path, PERF_RECORD_MISC_USER);
    return read_bytes(recording.file(), {all("event")}, {ustack});
  };
  CHECK(read_with(own_build_id()).firings.at(0).strings.at("ustack") == "single_step`inner\n");
  const ReadTrace other = read_with("another");
  CHECK(other.firings.at(0).strings.at("ustack").starts_with("single_step`0x"));
  CHECK(has_notice(other, "is not the build that ran"));
}

TEST_CASE("perf.data: a copy of the stack is unwound, and one that is too short is told of") {
  SKIP_IF(ptrace_obstacle());
  const Steps run = run_single_step("main");
  const Steps::Step& step = run.steps.front();
  const symbols::Registers registers = *symbols::registers_from_ptrace(step.registers);
  const auto value = [&](std::size_t number) { return pack(registers.values[number]); };

  Recording recording;
  recording.machine = host::machine;
  const auto clock = with_chains(recording, recording.add_cpu_clock());
  perf_event_attr& attr = recording.attr(clock);
  attr.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
  attr.exclude_callchain_user = 1;
  attr.sample_regs_user = host::is_arm64 ? 0x1'e000'0000 : 0x1c0;
  for (const symbols::Mapping& mapping : run.mappings) {
    recording.kernel_record(PERF_RECORD_MMAP2, {},
                            pack(100, 100, mapping.start, mapping.size, mapping.offset, Word{0},
                                 mapping.inode, Word{0}, Word{0}) +
                                padded(mapping.path),
                            PERF_RECORD_MISC_USER);
  }
  const std::string head = chain({}) + pack(Word{PERF_SAMPLE_REGS_ABI_64}) +
                           value(registers.frame_pointer()) +
                           (host::is_arm64 ? value(registers.return_column()) : "") +
                           value(registers.stack_pointer()) + value(registers.program_counter());
  recording.sample(
      clock, {.time = 1},
      head + pack(step.stack.size() + 8) + step.stack + pack(Word{0}, step.stack.size()));
  recording.sample(clock, {.time = 2}, head + words({8, 0, 8}));
  recording.sample(clock, {.time = 3}, chain({}) + words({PERF_SAMPLE_REGS_ABI_NONE, 0}));

  const ReadTrace trace = read_bytes(recording.file(), {all("profile")}, {ustack});
  REQUIRE(trace.firings.size() == 3);
  const std::string whole = functions_in(trace.firings[0].strings.at("ustack"));
  CHECK(whole.find("raise < outer < main < ") != std::string::npos);
  CHECK(whole.ends_with("_start"));
  CHECK(functions_in(trace.firings[1].strings.at("ustack")).ends_with(" < [truncated]"));
  CHECK(trace.firings[2].strings.at("ustack").empty());

  const ScriptRun deep =
      run_script("event::: { @[ustack(), ustackdepth] = count(); }", recording.file());
  CHECK(deep.messages.back().starts_with("1 user stack cut short"));
  CHECK(run_script("event::: { @[ustack(1)] = count(); }", recording.file()).messages.empty());
}

TEST_CASE("perf.data: on-cpu has the stack with which the thread left") {
  Recording recording;
  const auto change = with_chains(
      recording, recording.add_tracepoint(
                     "sched", "sched_switch",
                     {"pid_t prev_pid;8;4;1", "int prev_state;12;4;1", "pid_t next_pid;16;4;1"}));
  add_kernel_function(recording, -0x10000, "perf_trace_sched_switch");
  add_kernel_function(recording, -0x20000, "do_nanosleep");
  add_kernel_function(recording, -0x30000, "pipe_read");
  const auto leave = [&](const Where& where, Word function, std::int32_t next) {
    recording.sample(
        change, where,
        chain({in_kernel, -0xffff, function + 1}) + pack(20, 0, where.tid, where.tid, 1, next));
  };
  SUBCASE("of the whole system") {
    recording.follow(-1);
    leave({.time = 1}, -0x20000, 200);
    leave({.time = 2, .pid = 200}, -0x30000, 100);
    leave({.time = 3}, -0x20000, 200);
    CHECK(fire(recording, {{"sched", "", "", "on-cpu"}}, {stack}) ==
          Lines{"1 :200/200 on-cpu [unknown]\n", "2 :100/100 on-cpu vmlinux`do_nanosleep+0x1\n",
                "3 :200/200 on-cpu vmlinux`pipe_read+0x1\n"});
  }
  SUBCASE("of chosen tasks, whose switches are records of their own") {
    recording.attr(change).context_switch = 1;
    recording.follow(100);
    leave({.time = 1}, -0x30000, 200);
    recording.kernel_record(PERF_RECORD_SWITCH, {.time = 2}, "", PERF_RECORD_MISC_SWITCH_OUT);
    recording.kernel_record(PERF_RECORD_SWITCH, {.time = 3}, "");
    recording.kernel_record(PERF_RECORD_SWITCH, {.time = 4}, "", PERF_RECORD_MISC_SWITCH_OUT);
    CHECK(fire(recording, {{"sched", "", "", "o*-cpu"}}, {stack}) ==
          Lines{"2 :100/100 off-cpu vmlinux`pipe_read+0x1\n",
                "3 :100/100 on-cpu vmlinux`pipe_read+0x1\n", "4 :100/100 off-cpu [unknown]\n"});
  }
}

TEST_CASE("perf.data: func(), ufunc() and formats name addresses") {
  Recording recording;
  const auto clock = recording.add_cpu_clock();
  recording.follow(100);
  recording.comm({}, "perf-exec");
  add_kernel_function(recording, Recording::kernel_ip - 4, "do_work");
  map_program(recording, {.time = 1});
  recording.sample(clock, {.time = 2});
  recording.exit({.time = 3});
  const std::string script = fmt::format(R"(event::: {{
      this->pc = {};
      printf("%s %s %a|%s %s %s %A|", func(arg0), mod(arg0), arg0,
             ufunc(this->pc), umod(this->pc), uaddr(this->pc), this->pc);
      @[arg0, this->pc] = count();
    }}
    END {{ printa("%a %A", @); }})",
                                         address_of("inner") + 1);
  CHECK(run_script(script, recording.file()).output ==
        "vmlinux`do_work vmlinux vmlinux`do_work+0x4|"
        "single_step`inner single_step single_step`inner+0x1 single_step`inner+0x1|"
        "vmlinux`do_work+0x4 single_step`inner+0x1\n");
}

TEST_CASE("perf.data: lgrp and chip come from the machine's topology") {
  Recording recording;
  const auto clock = recording.add_cpu_clock();
  const auto list = [](std::string_view cpus) { return pack(8) + padded(cpus); };
  recording.other_features[7] = pack(4, 4);
  recording.other_features[13] = pack(1) + list("0-3") + pack(0, 0, 0, 1, 0, 0, 5, 1, 5);
  recording.other_features[14] =
      pack(2, 0) + words({0, 0}) + list("0,3") + pack(7) + words({0, 0}) + list("1-2");
  for (const std::int32_t cpu : {0, 2, 3, 4}) {
    recording.sample(clock, {.time = 1, .cpu = cpu});
  }
  CHECK(fire(recording, {all("event")}, {{"lgrp"}, {"chip"}}) ==
        Lines{"1 :100/100 cpu-clock 0 0", "1 :100/100 cpu-clock 7 5", "1 :100/100 cpu-clock 0 5",
              "1 :100/100 cpu-clock - -"});
}

}  // namespace
}  // namespace dtq::test
