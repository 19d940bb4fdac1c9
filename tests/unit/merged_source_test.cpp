#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <tuple>

#include "driver/session/session.h"
#include "tests/support/files.h"
#include "tests/support/property.h"

namespace dtq::test {
namespace {

TEST_CASE("merged traces: events come in time order, and each trace's threads stay apart") {
  check_property(8, [] {
    const TemporaryFolder folder;
    std::mt19937_64 random(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
    std::vector<std::string> paths;
    std::vector<std::tuple<std::uint64_t, int, int>> events;
    for (int trace = 0; trace < 3; ++trace) {
      std::string log;
      std::uint64_t time = random() % 2'000;
      for (int i = 0, count = 1 + static_cast<int>(random() % 3'000); i < count; ++i) {
        time += random() % 4;
        log += fmt::format("7 1700000000.{:06} close({}) = 0\n", time, trace);
        events.emplace_back(time, trace, i);
      }
      paths.push_back(folder.write(fmt::format("log{}", trace), log));
    }
    std::ranges::sort(events);
    std::string expected = fmt::format("{}\n", std::get<0>(events.front()));
    for (const auto& [time, trace, i] : events) {
      expected += fmt::format("{} {} {}\n", time, trace, i);
    }
    expected += fmt::format("{}\n\n", std::get<0>(events.back()));

    const StopRequest stop;
    Session session({paths}, stop, [](Severity, std::string_view) {});
    session.compile({.scripts = {{"test.d", R"(
        inline int now = timestamp / 1000 % 1000000;
        BEGIN, END { printf("%d\n", now); }
        syscall:::entry { printf("%d %d %d\n", now, arg0, self->seen++); })"}},
                     .options = {"quiet"}});
    OutputFile output(folder.path() / "output");
    session.run({output});
    RC_ASSERT(read_file(folder.path() / "output") == expected);
  });
}

}  // namespace
}  // namespace dtq::test
