#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

constexpr int record_count = 40'000;

// Each record is a model whose {0} is a number. Many blocks begin within one.
std::string long_log(std::string_view model) {
  std::string log;
  for (int i = 0; i < record_count; ++i) {
    log += fmt::format(fmt::runtime(model), i % 10, 1 + (i * 12 / record_count));
    log += i == record_count / 2 ? "Log line format: stray\n" : "";
  }
  return log;
}

TEST_CASE("text logs: records of several lines are whole for any threads, in a file or a pipe") {
  const std::array models = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"Mar  2 10:00:00 host app: {0}\n   second\n\n   third\n", "15"},
      {"I{1:02}02 10:00:00.000000 7 a.cc:1] {0}\nsecond\n\nthird\n", "15"},
      {"2024-03-02 10:00:00 UTC [7] LOG:  {0}\n\tsecond\n2024-03-02 10:00:00 UTC [7] HINT:  no\n",
       "8"},
      {"2024-03-02T10:00:00Z stdout P {0}\n2024-03-02T10:00:00Z stdout F second\n", "7"},
  });
  const TemporaryFolder folder;
  folder.write("lengths.d",
               R"(event::: { @[strlen(args->message)] = count(); @last = max(timestamp); }
                               END { printa("%d %@d;", @); })");
  for (const auto& [model, length] : models) {
    folder.write("log", long_log(model));
    const Outcome alone = run("dtq -qs lengths.d -r log -j 1", folder.path());
    CHECK_MESSAGE(alone.out.starts_with(fmt::format("{} {};\n", length, record_count)), model);
    const Outcome shared = run("dtq -qs lengths.d -r log -j 3", folder.path());
    CHECK(shared.out == alone.out);
    CHECK(shared.err == alone.err);
    CHECK(run("cat log | dtq -qs lengths.d -r - -j 3", folder.path()).out == alone.out);
  }
}

TEST_CASE("text logs: the last record of a pipe fires without waiting for the next") {
  Process process(R"(dtq -r - -qn 'event::: { printf("<%s>", args->message); }')");
  process.write("Mar  2 10:00:00 host app: first\n  and more\n");
  process.wait_for_output("more>");
  process.write("Mar  2 10:00:01 host app: second\n");
  process.wait_for_output("second>");
  CHECK(process.finish().out == "<first\nand more><second>\n");
}

TEST_CASE("text logs: a named format does not wait for a pipe to prove it") {
  Process process(R"(dtq -r - --read-as lines -qn 'event::: { printf("<%s>", args->text); }')");
  process.write("one\n");
  process.wait_for_output("<one>");
  CHECK(process.finish().out == "<one>\n");
}

TEST_CASE("text logs: a record ends at the limit, and its other lines are counted") {
  std::string log = "Mar  2 10:00:00 host app: text\n";
  for (int i = 0; i < 20; ++i) {
    log += ' ' + std::string(1 << 20, 'x') + '\n';
  }
  const ReadTrace trace = read_text(log + "Mar  2 10:00:01 host app: next\n");
  CHECK(trace.firings.size() == 2);
  CHECK(trace.report.total(Loss::records_damaged) == 5);
}

}  // namespace
}  // namespace dtq::test
