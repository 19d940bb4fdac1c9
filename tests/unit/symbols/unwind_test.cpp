#include <doctest/doctest.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <set>

#include "runtime/abi/stack_text.h"
#include "runtime/trace/arch/host.h"
#include "runtime/trace/symbols/elf_file.h"
#include "steps.h"
#include "tests/support/live.h"

namespace dtq::test {
namespace {

using namespace symbols;

// Above any real pid, and different for tests that run at once.
const std::int32_t pid = (1 << 22) + getpid();

class Stepped {
 public:
  explicit Stepped(std::string_view mode, std::string_view program = "single_step")
      : run(run_single_step(mode, program)) {
    for (const Mapping& mapping : run.mappings) {
      symbolizer.map(pid, 0, mapping);
    }
    symbolizer.exit(pid, 2);
    REQUIRE(run.steps.size() > 50);
  }

  std::string unwind(const Steps::Step& step, const StackCopy& stack) {
    return std::string(symbolizer.unwind(pid, 1, *registers_from_ptrace(step.registers), stack));
  }

  std::set<std::string> all_stacks() {
    std::set<std::string> stacks;
    for (const Steps::Step& step : run.steps) {
      stacks.insert(functions_in(unwind(step, {step.stack, false})));
    }
    return stacks;
  }

  Steps run;
  TraceReport report;
  Symbolizer symbolizer{Processes::live, report};
};

bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

TEST_CASE("symbols: the stack is whole at every instruction, after the process has gone") {
  SKIP_IF(ptrace_obstacle());
  std::string_view program = "single_step";
  SUBCASE("by .eh_frame") {}
  SUBCASE("by .debug_frame") {
    program = "single_step_debug_frame";
    REQUIRE(ElfFile::open(program_path(program))->has_section(".debug_frame"));
  }
  Stepped stepped("main", program);
  const std::set<std::string> stacks = stepped.all_stacks();
  for (const std::string& stack : stacks) {
    CAPTURE(stack);
    CHECK(has(stack, "outer < main < "));
    CHECK(stack.ends_with(" < __libc_start_main < _start"));
  }
  const auto any_begins = [&](const std::string& innermost) {
    return std::ranges::any_of(stacks, [&](const std::string& stack) {
      return stack.starts_with(innermost + " < inner < with_varying_frame < outer < ");
    });
  };
  CHECK(any_begins("bare"));
  CHECK(any_begins("getppid"));
  CHECK(any_begins("getppid@plt"));
  CHECK(any_begins("clock_getres"));
  CHECK(stepped.report.notices().empty());
}

TEST_CASE("symbols: a thread's stack ends where it began") {
  SKIP_IF(ptrace_obstacle());
  for (const std::string& stack : Stepped("thread").all_stacks()) {
    CAPTURE(stack);
    CHECK(has(stack, "outer < in_thread < "));
    CHECK(!has(stack, "["));
    CHECK(!has(stack, "main"));
  }
}

TEST_CASE("symbols: a stack goes on past a signal handler") {
  SKIP_IF(ptrace_obstacle());
  for (const std::string& stack : Stepped("signal").all_stacks()) {
    CAPTURE(stack);
    CHECK(has(stack, "outer < in_handler < "));
    CHECK(has(stack, " < raise < main < "));
    CHECK(stack.ends_with(" < _start"));
  }
}

TEST_CASE("symbols: generated code is crossed by its frame pointer, and named by its perf map") {
  SKIP_IF(ptrace_obstacle());
  Stepped stepped("jit");
  const auto page = std::ranges::find(stepped.run.mappings, "", &Mapping::path);
  REQUIRE(page != stepped.run.mappings.end());
  const std::string path = fmt::format("/tmp/perf-{}.map", pid);
  write_file(path, fmt::format("{0:x} 14 old\nrubbish\n0x{0:x} 14 JS:*run \x1b[1m\n", page->start));
  const std::set<std::string> stacks = stepped.all_stacks();
  std::filesystem::remove(path);
  for (const std::string& stack : stacks) {
    CAPTURE(stack);
    CHECK(has(stack, "outer < JS:*run \\x1b[1m < main < "));
    CHECK(stack.ends_with(" < _start"));
  }
}

TEST_CASE("symbols: a copy that ends too soon gives the inner frames, and says so") {
  SKIP_IF(ptrace_obstacle());
  Stepped stepped("main");
  const Steps::Step& step = stepped.run.steps[stepped.run.steps.size() / 2];
  const std::string whole = stepped.unwind(step, {step.stack});
  std::set<std::string> seen;
  for (std::size_t size = 0; size < step.stack.size(); size += 4) {
    const std::string stack = stepped.unwind(step, {std::string_view(step.stack).substr(0, size)});
    if (stack != whole && seen.insert(stack).second) {
      INFO(stack, "is no start of\n", whole);
      REQUIRE(stack.ends_with(truncated_frame));
      CHECK(whole.starts_with(stack.substr(0, stack.size() - truncated_frame.size())));
    }
  }
  // Each frame ends some copy, but for the last, and for one whose caller is in a register.
  const std::size_t ending_none = std::ranges::count(whole, '\n') - seen.size();
  CHECK((ending_none == 1 || (host::is_arm64 && ending_none == 2)));
  CHECK(stepped.unwind(step, {"", false}).ends_with(unknown_frame));
}

TEST_CASE("symbols: a stack of rubbish ends in a marker, not in frames that were made up") {
  SKIP_IF(ptrace_obstacle());
  Stepped stepped("signal");
  std::mt19937 random(1);
  for (std::size_t i = 0; i < stepped.run.steps.size(); i += 17) {
    Steps::Step& step = stepped.run.steps[i];
    std::ranges::generate(step.stack, [&] { return static_cast<char>(random()); });
    const std::string stack = stepped.unwind(step, {step.stack, false});
    // On arm64 the first caller may be in a register.
    CHECK(stack.ends_with(unknown_frame));
    CHECK(std::ranges::count(stack, '\n') <= (host::is_arm64 ? 3 : 2));
  }
}

TEST_CASE("symbols: perf's registers are those of ptrace in another order") {
  std::array<std::uint64_t, Registers::most> words = {};
  for (std::size_t i = 0; i < words.size(); ++i) {
    words[i] = 100 + i;
  }
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), sizeof words);
  // What perf asks for on x86-64: all but the four data segments.
  const Registers wide = *registers_from_perf(0xff0fff, bytes, Processor::x86_64);
  CHECK(wide.values == decltype(words){100, 103, 102, 101, 104, 105, 106, 107, 112, 113, 114, 115,
                                       116, 117, 118, 119, 108});
  const Registers narrow = *registers_from_perf(0x1c0, bytes, Processor::i386);
  CHECK(narrow.values[narrow.frame_pointer()] == 100);
  CHECK(narrow.values[narrow.stack_pointer()] == 101);
  CHECK(narrow.values[narrow.program_counter()] == 102);
  CHECK(!registers_from_perf(0x0ff, bytes, Processor::x86_64));
  CHECK(registers_from_perf(0x1'ffff'ffff, bytes, Processor::arm64)->values == words);
}

}  // namespace
}  // namespace dtq::test
