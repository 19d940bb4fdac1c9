#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

// More than is surveyed at the start, and more than a pipe's copy keeps in memory.
std::string long_log(std::string_view last_lines) {
  const std::string line =
      fmt::format(R"({{"event":"early","n":1,"pad":"{}"}})", std::string(1000, '.'));
  std::string log;
  for (int i = 0; i < 3000; ++i) {
    log += line + '\n';
  }
  return log.append(last_lines);
}

TEST_CASE("logs: names and fields that first appear late work, in a file and in a pipe") {
  const TemporaryFolder folder;
  folder.write("log", long_log(R"({"event":"late","pid":7,"user":{"id":5}})"));
  const auto output_of = [&](std::string_view script, std::string_view command) {
    return run(fmt::format("{} -qn '{}'", command, script), folder.path()).out;
  };
  for (const char* command : {"dtq -r log", "cat log | dtq -r -", "gzip -1 <log | dtq -r -"}) {
    CHECK(output_of(R"(event:::late { printf("%d", args->user.id); })", command) == "5\n");
    CHECK(output_of(R"(event::: /probename == "late"/ { printf("%d", args->user.id); })",
                    command) == "5\n");
    CHECK(output_of(R"(event::: /pid/ { printf("%s %d", probename, pid); })", command) ==
          "late 7\n");
  }
  CHECK(contains(run("dtq -l -r log", folder.path()).out, " late\n"));
  CHECK(contains(run("dtq -n 'event:::lat {}' -r log", folder.path()).err, "mean `event:::late`"));
}

TEST_CASE("logs: a late value that does not fit is a fault, with its line and the fix") {
  const TemporaryFolder folder;
  folder.write("log", long_log("{\"n\":9223372036854775808}\n{\"n\":\"many\"}\n"));
  const Outcome outcome = run("dtq -qn 'event::: { @ = sum(args->n); }' -r log", folder.path());
  CHECK(contains(outcome.out, " 3000\n"));
  CHECK(contains(outcome.err, "line 3001: `args->n` is `9223372036854775808`"));
  CHECK(contains(outcome.err, "--field-type n=uint"));
}

TEST_CASE("logs: a late fraction makes a file's field a double, and nothing is printed twice") {
  const TemporaryFolder folder;
  folder.write("log", long_log(R"({"event":"early","n":0.5})"));
  folder.write("sum.d", "event::: { @ = sum(args->n / 2); } END { printa(\"%@g;\", @); }");
  const auto output_of = [&](std::string_view command) {
    const Outcome outcome = run(std::string(command), folder.path());
    CHECK_MESSAGE(outcome.status == 0, command, ": ", outcome.err);
    return outcome.out;
  };
  for (const char* command :
       {"dtq -qs sum.d -r log -j 1", "dtq -qs sum.d -r log -j 3", "dtq -qs - -r log <sum.d",
        "dtq -qs sum.d -r - <log", "gzip -1 <log >log.gz; dtq -qs sum.d -r log.gz",
        "dtq record -o a.dtq -qs sum.d -r log", "dtq -qs sum.d -r a.dtq"}) {
    CHECK_MESSAGE(output_of(command).starts_with("1500.25;"), command);
  }
  CHECK(output_of(R"(dtq -qn 'BEGIN { printf("sum="); }' -s sum.d -r log)")
            .starts_with("sum=1500.25;"));
  CHECK(output_of(R"(dtq -qn 'event::: { printf("%g;", args->n / 2); exit(0); }' -r log)")
            .starts_with("0.5;"));
  CHECK(output_of("dtq -qs sum.d -r log --format json | grep -c '\"header\"'") == "1\n");
}

TEST_CASE("logs: an event whose name is late may bring the first fraction, or have none") {
  const TemporaryFolder folder;
  const auto sum_of = [&](const std::string& log) {
    folder.write("log", log);
    return run("dtq -qn 'event::: /present(args->id) >= 0/ { @ = sum(args->n); }' -r log",
               folder.path())
        .out;
  };
  CHECK(contains(sum_of(long_log(R"({"event":"late","id":1,"n":0.5})")), " 3000.5\n"));
  const std::string first = "{\"event\":\"early\",\"n\":0.5}\n";
  CHECK(contains(sum_of(first + long_log(R"({"event":"late","id":1,"n":2})")), " 3002.5\n"));
}

TEST_CASE("logs: a late fraction in a pipe is told, and the status says so") {
  const TemporaryFolder folder;
  folder.write("log", long_log(R"({"event":"early","n":0.5})"));
  const std::string command = "cat log | dtq -qn 'event::: { @ = sum(args->n); }' -r -";
  Outcome outcome = run(command, folder.path());
  CHECK(outcome.status == 4);
  CHECK(contains(outcome.err, "line 3001: `args->n` is `0.5`"));
  CHECK(contains(outcome.err, "--field-type n=double"));

  outcome = run(command + " --field-type n=double", folder.path());
  CHECK(outcome.status == 0);
  CHECK(contains(outcome.out, " 3000.5\n"));

  // Another event has made it a double for this clause.
  outcome = run(R"((echo '{"event":"other","n":0.25}'; cat log) >both; mv both log; )" + command,
                folder.path());
  CHECK(outcome.status == 0);
  CHECK(contains(outcome.out, " 3000.75\n"));
}

TEST_CASE("logs: a pipe that is still being written is answered as it goes") {
  Process process(R"(dtq -r - -qn 'event::: { printf("%s %d\n", probename, timestamp); }')");
  process.write("ts_ns,name\n20,second\n10,first\n");
  process.wait_for_output("second");
  process.write("5,late\n30,third\n");
  const Outcome outcome = process.finish();
  CHECK(outcome.out == "first 10\nsecond 20\nlate 20\nthird 30\n\n");
  CHECK(contains(outcome.err, "out of order in a pipe"));
  CHECK(contains(outcome.err, "1 event fired late"));
}

TEST_CASE("logs: an object that is still being written does not hold up those before it") {
  Process process(R"(dtq -r - -qn 'event::: { printf("%s\n", probename); }')");
  process.write(R"([{"name":"first"},{"name":"sec)");
  process.wait_for_output("first");
  process.write(R"(ond"}])");
  CHECK(process.finish().out == "first\nsecond\n\n");
}

TEST_CASE("logs: threads that are names, and records without a time, are the same for any -j") {
  const TemporaryFolder folder;
  std::string log;
  for (int i = 0; i < 60'000; ++i) {
    const std::string time = i % 3 == 1 ? "" : fmt::format(R"("ts_ns":{},)", i);
    log += fmt::format("{{{}\"thread\":\"request-{}\",\"name\":\"step\"}}\n", time, i / 5);
  }
  folder.write("log", log);
  const auto output_with = [&](int jobs) {
    constexpr std::string_view script = R"(event::: { printf("%d %d\n", timestamp, tid); })";
    return run(fmt::format("dtq -j {} -r log -qn '{}'", jobs, script), folder.path()).out;
  };
  const std::string alone = output_with(1);
  CHECK(alone.ends_with("59997 1000011999\n59997 1000011999\n59999 1000011999\n\n"));
  CHECK((output_with(3) == alone));
}

TEST_CASE("logs: times as tools export them are read exactly, or refused") {
  const TemporaryFolder folder;
  const auto time_of = [&](std::string_view log) {
    folder.write("log", log);
    const Outcome outcome =
        run(R"(dtq -r log -qn 'event::: { printf("%d", timestamp / 1000000); }')", folder.path());
    return outcome.out + outcome.err;
  };
  CHECK(contains(time_of("time,name\n04:05.2,a\n"), "`04:05.2` in the column `time` is no time"));
  CHECK(time_of("time,name\n2-Jan-70 00:00Z,a\n") == "86400000\n");
  CHECK(time_of("time,name\n\"Jan 1, 1970 @ 00:00:01.5Z\",a\n") == "1500\n");
  CHECK(time_of("time,name\n1970-01-01 01:00:02 UTC +0100,a\n") == "2000\n");
  CHECK(time_of("Time of Day,Operation\n12:00:03.25 AM,a\n") == "3250\n");
  CHECK(time_of(R"({"t":{"$date":"1970-01-01T00:00:04.000+00:00"}})") == "4000\n");
}

TEST_CASE("logs: a missing unit, and a flag that does nothing, are told") {
  const TemporaryFolder folder;
  folder.write("log", "time,name,latency\n1,a,2\n");
  const auto errors_of = [&](const char* command) { return run(command, folder.path()).err; };
  CHECK(
      contains(errors_of("dtq record -o a.dtq -r log"), "no timestamps, since `1` in the column"));
  CHECK(contains(errors_of("dtq info log"), "--time-unit"));
  CHECK(contains(errors_of("dtq info log --scale latncy=10"), "`latncy`"));
  CHECK_FALSE(contains(errors_of("dtq info log --scale Latency=10"), "`Latency`"));
  CHECK(contains(errors_of("dtq info a.dtq --scale latency=10"), "do not change a recording"));
  CHECK(contains(errors_of("dtq info log --arch amd46"), "--arch takes a name such as"));
  folder.write("timed", "time_ms,name\n1,a\n");
  CHECK(contains(errors_of("dtq info timed log"), "log has no timestamps; `1` in the column"));
}

TEST_CASE("logs: an archive is named, and not read as the text that shows through") {
  const TemporaryFolder folder;
  folder.write("log", "{\"name\":\"a\"}\n{\"name\":\"b\"}\n");
  CHECK(contains(run("tar cz log | dtq info -", folder.path()).err, "is a tar archive"));
}

}  // namespace
}  // namespace dtq::test
