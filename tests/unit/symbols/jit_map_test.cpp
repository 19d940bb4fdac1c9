#include "runtime/trace/symbols/jit_map.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <chrono>
#include <filesystem>

#include "runtime/base/clock.h"
#include "runtime/trace/symbols/address_spaces.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

using namespace symbols;

TEST_CASE("symbols: a live map is followed as it changes") {
  // No process has this pid, and no other test.
  const std::int32_t pid = (1 << 23) + getpid();
  const std::string path = fmt::format("/tmp/perf-{}.map", pid);
  JitMap map(pid, read_clock(CLOCK_MONOTONIC), Processes::live);
  const auto name_at = [&](std::uint64_t address) {
    return map.find(forever, address).value_or(Symbol()).function;
  };

  write_file(path, "100 10 of an earlier process\n");
  std::filesystem::last_write_time(path,
                                   std::filesystem::last_write_time(path) - std::chrono::hours(1));
  CHECK(name_at(0x100) == "");

  write_file(path, "100 10 first\n200 10 sec");
  CHECK(name_at(0x10f) == "first");
  CHECK(name_at(0x200) == "");
  write_file(path, "100 10 first\n200 10 second\n100 8 third\n");
  CHECK(name_at(0x200) == "second");
  CHECK(name_at(0x100) == "third");

  write_file(path, "0x300 0x10 written anew\n0x200 0x10 and longer than before\n");
  CHECK(name_at(0x300) == "written anew");
  write_file(path, "300 10 shorter\n");
  CHECK(name_at(0x300) == "shorter");
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace dtq::test
