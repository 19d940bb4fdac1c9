#include <doctest/doctest.h>
#include <fmt/core.h>

#include <random>

#include "tests/support/files.h"
#include "tests/support/live.h"

namespace dtq::test {
namespace {

constexpr std::string_view script = R"(#pragma D option quiet
    event:::request {
      @count[args->path] = count(); @sum = sum(args->n); @min = min(args->n); @max = max(args->n);
      @avg = avg(args->n); @stddev = stddev(args->n); @p90[args->path] = percentile(args->n, 90);
      @paths = distinct(args->path); @values = distinct(args->n); @powers = quantize(args->n);
      @linear = lquantize(args->n, 0, 500, 100); @log = llquantize(args->n, 10, 0, 3, 10);
    })";

// Five logs in `in/`, and the script.
void fill(const Stage& stage) {
  std::filesystem::create_directory(stage.path() / "in");
  std::mt19937 random(7);
  for (int file = 0; file < 5; ++file) {
    std::string log;
    for (int line = 0; line < 200; ++line) {
      log += fmt::format(R"({{"ts_ns":{},"name":"request","path":"/{}","n":{}}})"
                         "\n",
                         line, random() % (3 + file), static_cast<int>(random() % 9000) - 500);
    }
    stage.write(fmt::format("in/{}.jsonl", file), log);
  }
  stage.write("s.d", script);
}

std::string output_of(const Stage& stage, const std::string& command) {
  const Outcome outcome = stage.run(command);
  CHECK_MESSAGE(outcome.status == 0, outcome.err);
  return outcome.out;
}

TEST_CASE("parts: any grouping gives what one run over all the events does") {
  const Stage stage;
  fill(stage);
  const std::string whole = output_of(stage, "cat in/* | dtq -s s.d -r -");
  REQUIRE(whole.find("Distribution") != std::string::npos);
  CHECK(output_of(stage, "dtq -s s.d --each in -j 1") == whole);
  CHECK(output_of(stage, "dtq -s s.d --each in/* -j 3") == whole);
  CHECK(output_of(stage, R"(set -e
      dtq -s s.d -r in/0.jsonl --partial a.part
      dtq -s s.d --each in/[12].jsonl --partial b.part
      dtq -s s.d --each in/[34].jsonl --partial - | dtq merge b.part - --partial c.part
      rm s.d
      dtq merge c.part a.part)") == whole);
}

TEST_CASE("parts: a part that is damaged or of another script is named, and is never counted") {
  const Stage stage;
  fill(stage);
  const std::string good =
      output_of(stage, "dtq -s s.d -r in/0.jsonl --partial a.part && dtq merge a.part");
  output_of(stage, "dtq -qn 'event::: { @sum = sum(1); }' -r in/1.jsonl --partial other.part");
  const std::string bytes = read_file(stage.path() / "a.part");
  std::string flipped = bytes;
  flipped[bytes.size() / 2] ^= 1;
  std::string later = bytes;
  later[8] = 3;
  stage.write("flipped.part", flipped);
  stage.write("later.part", later);
  stage.write("cut.part", bytes.substr(0, bytes.size() - 1));
  stage.write("twice.part", bytes + bytes);
  for (const char* bad :
       {"other.part", "flipped.part", "later.part", "cut.part", "twice.part", "s.d"}) {
    const Outcome outcome = stage.run(fmt::format("dtq merge a.part {}", bad));
    CHECK(outcome.status == 1);
    CHECK(outcome.out == good);
    CHECK(outcome.err.starts_with(fmt::format("dtq: error: {}: it ", bad)));
  }
  CHECK(stage.run("dtq merge a.part a.part")
            .err.find("in/0.jsonl is among the inputs more than once") != std::string::npos);
  CHECK(stage.run("dtq merge a.part -s s.d").out == good);
  CHECK(stage.run("dtq merge a.part -n 'END {}'").status == 1);
  // What a part lacks is told again by whoever merges it.
  CHECK(stage.run("dtq -s s.d --each in/0.jsonl gone --partial lacking.part").status == 1);
  const Outcome lacking = stage.run("dtq merge lacking.part");
  CHECK(lacking.status == 1);
  CHECK(lacking.err.find("gone") != std::string::npos);

  CHECK(stage.run("dtq -s s.d -r in/0.jsonl --partial in/1.jsonl").status == 1);
  CHECK(read_file(stage.path() / "in/1.jsonl").starts_with('{'));
}

TEST_CASE("parts: a stored script runs no command unless whoever merges allows it") {
  const Stage stage;
  fill(stage);
  stage.write("w.d", "#pragma D option destructive\nEND { system(\"touch ran\"); }");
  output_of(stage, "dtq -qws w.d -r in/0.jsonl --partial w.part");
  CHECK(stage.run("dtq merge w.part").status == 1);
  CHECK(!std::filesystem::exists(stage.path() / "ran"));
  output_of(stage, "dtq merge -w w.part");
  CHECK(std::filesystem::exists(stage.path() / "ran"));
}

TEST_CASE("parts: dtq-mpi prints what --each does") {
  const std::string program = built_path("dtq-mpi");
  SKIP_IF(std::filesystem::exists(program) && run("command -v mpirun").status == 0
              ? std::nullopt
              : std::optional<std::string>("Open MPI is not installed"));
  const Stage stage;
  fill(stage);
  stage.write("in/2.txt", "no trace");
  stage.write("more.d",
              R"(event:::request /args->n > 8400/ { printf("%s\n", inputname); assert(0); })");
  // Open MPI keeps what it has allocated to the end.
  const auto with_ranks = [&](int count, std::string_view arguments) {
    return stage.run(
        fmt::format("ASAN_OPTIONS=detect_leaks=0 {} {} {}", mpirun(count), program, arguments));
  };
  const Outcome alone = stage.run("dtq -s s.d -s more.d --each in");
  REQUIRE(alone.status == 3);
  const Outcome spread = with_ranks(3, "-s s.d -s more.d in");
  CHECK(spread.status == 3);
  CHECK(spread.out == alone.out);
  CHECK(spread.err.find(alone.err) != std::string::npos);

  // No rank is left waiting.
  CHECK(with_ranks(2, "-s missing.d in").status == 1);
  CHECK(with_ranks(2, "-n 'END { trace(timestamp); }' in/0.jsonl").status == 1);
}

}  // namespace
}  // namespace dtq::test
