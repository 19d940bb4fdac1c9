#include "runtime/trace/symbols/names.h"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "runtime/abi/stack_text.h"
#include "runtime/base/error.h"
#include "runtime/trace/symbols/elf_file.h"
#include "runtime/trace/symbols/elf_functions.h"
#include "runtime/trace/symbols/process_maps.h"
#include "runtime/trace/symbols/text_file.h"
#include "steps.h"
#include "tests/support/live.h"

namespace dtq::test {
namespace {

using namespace symbols;

constexpr std::uint64_t base = 0x5000'0000;
constexpr Time second = 1'000'000'000;

const std::string program = program_path("single_step");

ElfFunction function_in(const std::string& path, std::string_view name) {
  const std::vector<ElfFunction> functions = list_functions(path);
  const auto found = std::ranges::find(functions, name, &ElfFunction::name);
  REQUIRE(found != functions.end());
  return *found;
}

// The whole of the program or of a copy of it, at `base`.
Mapping mapping_of(const std::string& path) {
  return {base, 1 << 20, 0, path, ElfFile::open(program)->build_id()};
}

struct Recorded {
  std::string name(std::int32_t pid, Time time) {
    return symbolizer.user_symbol(pid, time, address).text();
  }
  bool has_notice(std::string_view part) const {
    return report.notices().size() == 1 &&
           describe(report.notices()[0]).find(part) != std::string::npos;
  }

  std::uint64_t offset = function_in(program, "inner").file_offset + 1;
  std::uint64_t address = base + offset;
  std::string bare = fmt::format("{:#x}", address);
  TraceReport report;
  Symbolizer symbolizer{Processes::recorded, report};
  TemporaryFolder folder;
};

TEST_CASE("symbols: C++ and Rust are demangled") {
  CHECK(demangle("_ZN3dtq4test3runEi") == "dtq::test::run(int)");
  CHECK(demangle("_Znwm@plt") == "operator new(unsigned long)@plt");
  CHECK(demangle("_ZN4core3ptr13drop_in_place17h0123456789abcdefE") == "core::ptr::drop_in_place");
  CHECK(demangle("_ZN36_$LT$T$u20$as$u20$core..any..Any$GT$7type_id17h0123456789abcdefE.llvm.12") ==
        "<T as core::any::Any>::type_id");
  CHECK(demangle("_RNvNtCsgEmfK2I1SDS_4core3fmt5write") == "core::fmt::write");
  CHECK(demangle("_Run") == "_Run");
  CHECK(demangle("_Zero") == "_Zero");
  CHECK(demangle("f") == "f");
}

TEST_CASE("symbols: a running process is looked up in /proc, and libc has its public names") {
  const std::vector<Mapping> mappings = read_process_maps(getpid());
  const auto libc = std::ranges::find_if(
      mappings, [](const Mapping& mapping) { return mapping.path.ends_with("/libc.so.6"); });
  REQUIRE(libc != mappings.end());
  TraceReport report;
  Symbolizer symbolizer(Processes::live, report);
  for (const auto& [alias, name] :
       {std::pair{"__write", "write"}, {"open64", "open"}, {"__libc_malloc", "malloc"}}) {
    const ElfFunction function = function_in(libc->path, alias);
    CHECK(symbolizer.user_symbol(getpid(), 1, libc->start - libc->offset + function.file_offset) ==
          Symbol{"libc.so.6", name, 0});
  }
  CHECK(function_in(libc->path, "strlen").is_indirect);

  CHECK(symbolizer.user_symbol(getpid(), 1, 8).text() == "0x8");
}

TEST_CASE("symbols: a deleted program keeps its names while it runs") {
  const TemporaryFolder folder;
  Process process("cp /bin/cat copy && echo $$ >pid && exec ./copy", folder.path());
  process.write("ready\n");
  process.wait_for_output("ready");
  std::filesystem::remove(folder.path() / "copy");
  const std::int32_t pid = std::stoi(read_file(folder.path() / "pid"));
  TraceReport report;
  Symbolizer symbolizer(Processes::live, report);
  const std::vector<Mapping> mappings = read_process_maps(pid);
  REQUIRE(mappings.front().path.ends_with("/copy (deleted)"));
  std::string names;
  for (std::uint64_t offset = 0; offset < 8192; offset += 16) {
    names += symbolizer.user_symbol(pid, 1, mappings.front().start + offset).text();
  }
  CHECK(names.find("copy`write@plt") != std::string::npos);
  process.finish();
}

TEST_CASE_FIXTURE(Recorded, "symbols: an address means what it meant at the time") {
  const std::string copy = folder.write("copy", read_file(program));
  symbolizer.map(1, 10, mapping_of(program));
  symbolizer.fork(1, 2, 20);
  symbolizer.exec(1, 30);
  symbolizer.map(2, 40, {address - 1, 2, offset - 1, copy, mapping_of(copy).build_id});
  symbolizer.exit(2, 50);
  CHECK(name(1, 29) == "single_step`inner+0x1");
  CHECK(name(1, 30) == bare);
  CHECK(name(2, 39) == "single_step`inner+0x1");
  CHECK(name(2, 40) == "copy`inner+0x1");
  CHECK(name(2, 51) == "copy`inner+0x1");
  CHECK(symbolizer.user_symbol(2, 40, address + 1).text() == "single_step`inner+0x2");

  SUBCASE("its pid is used again") {
    symbolizer.fork(1, 2, 60);
    CHECK(name(2, 59) == "copy`inner+0x1");
    CHECK(name(2, 60) == bare);
  }
  SUBCASE("until the time is forgotten") {
    symbolizer.forget_before(second);
    CHECK(name(2, 40) == bare);
  }
}

TEST_CASE_FIXTURE(Recorded, "symbols: a return address is named by the call before it") {
  symbolizer.map(1, 0, mapping_of(program));
  const ElfFunction outer = function_in(program, "outer");
  const std::array addresses = {base + outer.file_offset, base + outer.file_offset + outer.size};
  CHECK(symbolizer.user_stack(1, 0, addresses) ==
        fmt::format("single_step`outer\nsingle_step`outer+{:#x}\n", outer.size));
}

TEST_CASE_FIXTURE(Recorded, "symbols: a file that is not the one that ran gives no names") {
  Mapping mapping = mapping_of(program);
  std::string_view cause = "is not the build that ran";
  SUBCASE("another build id") {
    mapping.build_id[0] ^= 1;
  }
  SUBCASE("no build id, and neither its inode nor its size") {
    mapping.build_id.clear();
  }
  SUBCASE("a pipe") {
    mapping.path = folder.path() / "single_step";
    mkfifo(mapping.path.c_str(), 0600);
    cause = "cannot be read";
  }
  symbolizer.map(1, 0, mapping);
  CHECK(name(1, 0) == fmt::format("single_step`{:#x}", offset));
  CHECK(has_notice(cause));
}

TEST_CASE_FIXTURE(Recorded, "symbols: a stripped file is named by its debug file") {
  bool is_named = true;
  std::string after = "true";
  SUBCASE("beside it") {}
  SUBCASE("in .debug") {
    after = "mkdir .debug; mv copy.debug .debug";
  }
  SUBCASE("unless that is of another build") {
    after = fmt::format("cp {} copy.debug", shell_quoted(program_path("io_threads")));
    is_named = false;
  }
  REQUIRE(run(fmt::format("objcopy --only-keep-debug {0} copy.debug && objcopy --strip-all "
                          "--add-gnu-debuglink=copy.debug {0} copy && {1}",
                          shell_quoted(program), after),
              folder.path())
              .status == 0);
  symbolizer.map(1, 0, mapping_of(folder.path() / "copy"));
  CHECK(name(1, 0) == (is_named ? "copy`inner+0x1" : fmt::format("copy`{:#x}", offset)));
}

TEST_CASE("symbols: a program that is overwritten is read again") {
  const TemporaryFolder folder;
  const std::string path = folder.write("a.out", read_file(program));
  const std::string other = program_path("io_threads");
  TraceReport report;
  Symbolizer symbolizer(Processes::live, report);
  constexpr std::int32_t pid = 1 << 23;
  symbolizer.map(pid, 0, {base, 1 << 20, 0, path});
  const std::uint64_t outer = base + function_in(program, "outer").file_offset;
  CHECK(symbolizer.user_symbol(pid, 0, outer).function == "outer");

  write_file(path, read_file(other));
  std::filesystem::last_write_time(path,
                                   std::filesystem::last_write_time(path) - std::chrono::hours(1));
  symbolizer.map(pid + 1, 0, {base, 1 << 20, 0, path});
  CHECK(symbolizer.user_symbol(pid + 1, 0, base + function_in(other, "main").file_offset) ==
        Symbol{"a.out", "main", 0});
  CHECK(symbolizer.user_symbol(pid, 0, outer).function == "outer");
}

TEST_CASE_FIXTURE(Recorded, "symbols: a damaged file gives its own names or none") {
  const std::string whole = read_file(program);
  for (std::size_t size = 0; size < whole.size(); size += 509) {
    const auto pid = static_cast<std::int32_t>(size);
    symbolizer.map(pid, 0, mapping_of(folder.write(std::to_string(size), whole.substr(0, size))));
    const std::string function = symbolizer.user_symbol(pid, 0, address).function;
    CHECK((function.empty() || function == "inner"));
  }
  CHECK_THROWS_AS(list_functions(folder.write("text", "#!/bin/sh\n")), Error);
}

TEST_CASE("symbols: an address as linked has a place in the file") {
  std::uint64_t address = 0;
  ElfFile::open(program)->visit_symbols([&](const ElfSymbol& symbol) {
    address = symbol.name == "outer" ? symbol.address : address;
  });
  const std::vector<Segment> segments = ElfFile::open(program)->segments();
  CHECK(offset_of(segments, address) == function_in(program, "outer").file_offset);
  CHECK(!offset_of(segments, std::uint64_t{1} << 40));
}

TEST_CASE("symbols: the running kernel's addresses have names, wherever it was at the recording") {
  const std::string list = read_text_file("/proc/kallsyms");
  const auto address_of = [&](const std::string& name) {
    const std::size_t end = list.find(" T " + name + '\n');
    return end == std::string::npos ? 0 : std::stoull(list.substr(end - 16, 16), nullptr, 16);
  };
  const std::uint64_t schedule = address_of("schedule");
  const std::uint64_t text = address_of("_text");
  SKIP_IF(schedule == 0 || text == 0 ? std::optional<std::string>("/proc/kallsyms is hidden")
                                     : std::nullopt);
  TraceReport report;
  CHECK(Symbolizer(Processes::live, report).kernel_symbol(schedule + 1).text() ==
        "vmlinux`schedule+0x1");

  constexpr std::uint64_t shift = 0x20'0000;
  Symbolizer moved(Processes::recorded, report);
  moved.set_kernel(
      {build_id_in_notes(read_text_file("/sys/kernel/notes")), "", "_text", text + shift});
  CHECK(moved.kernel_symbol(schedule + shift).text() == "vmlinux`schedule");
  CHECK(report.notices().empty());
}

TEST_CASE_FIXTURE(Recorded, "symbols: another kernel's addresses get no names from this one") {
  symbolizer.set_kernel({"0123456789", "", "_text", 0xffff'ffff'8100'0000});
  symbolizer.map_kernel_module({0xffff'ffff'c000'0000, 0x1000, 0, "/lib/modules/1/snd-pcm.ko.xz"});
  CHECK(symbolizer.kernel_symbol(0xffff'ffff'8100'1000).text() == "0xffffffff81001000");
  CHECK(symbolizer.kernel_symbol(0xffff'ffff'c000'0010).text() == "snd_pcm`0x10");
  CHECK(has_notice("another kernel"));
}

TEST_CASE_FIXTURE(Recorded, "symbols: a tracepoint's stack loses the tracer's frames") {
  symbolizer.add_kernel_function(0x100, 0x10, "bpf_trace_run2");
  symbolizer.add_kernel_function(0x200, 0x10, "__traceiter_sched_switch");
  symbolizer.add_kernel_function(0x300, 0x10, "schedule");
  const std::array<std::uint64_t, 5> addresses = {0x50, 0x104, 0x204, 0x304, 0x104};
  CHECK(functions_in(symbolizer.kernel_stack(addresses, TakenBy::tracepoint)) ==
        "schedule < bpf_trace_run2");
  CHECK(functions_in(symbolizer.kernel_stack(addresses, TakenBy::sample)) ==
        "0x50 < bpf_trace_run2 < __traceiter_sched_switch < schedule < bpf_trace_run2");
}

}  // namespace
}  // namespace dtq::test
