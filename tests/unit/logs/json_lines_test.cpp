#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/error.h"
#include "tests/support/files.h"
#include "tests/support/read_text.h"
#include "tests/support/run_script.h"
#include "tests/support/truncation.h"

namespace dtq::test {
namespace {

using doctest::Contains;

std::string integers(std::string_view log, const std::string& field, ReadFlags flags = {}) {
  return values_of(read_text(log, {{field}}, flags), field);
}

std::string strings(std::string_view log, const std::string& field, ReadFlags flags = {}) {
  return values_of(read_text(log, {{field, FieldType::string}}, flags), field);
}

TEST_CASE("json lines: a line is an event of its thread, in time order") {
  const ReadTrace trace = read_text(read_file(trace_path("requests.jsonl")),
                                    {{"args->bytes"}, {"args->user.roles[1]", FieldType::string}});
  REQUIRE(trace.firings.size() == 3);
  CHECK(trace.firings[0].probe.text() == "event:::read");
  CHECK(trace.firings[0].time == 1'709'373'600'250'000'000);
  CHECK(trace.firings[0].execname == "app");
  CHECK(trace.firings[0].thread.pid == 12);
  CHECK(trace.firings[0].thread.tid == 13);
  CHECK(trace.firings[1].thread.tid == 12);
  CHECK(trace.firings[1].thread.slot != trace.firings[0].thread.slot);
  CHECK(values_of(trace, "args->bytes") == "40960 -7 1234567");
  CHECK(values_of(trace, "args->user.roles[1]") == "dev ? ?");
  CHECK(trace.info.wall_clock_offset == 0);
}

TEST_CASE("json lines: an array, or objects over many lines, are the same log") {
  for (const char* log : {"{\"n\":1}\r\n\r\n{\"n\":2}", "[{\"n\":1},\n{\"n\":2}]\n",
                          "{\n  \"n\": 1\n}\n{\n  \"n\": 2\n}\n", "{\"n\":1}\r{\"n\":2}\r",
                          "// log\n{\"n\":1},\n\x1e{ \"n\" : 2.0 }\n"}) {
    const ReadTrace trace = read_text(log, {{"args->n"}});
    CHECK(values_of(trace, "args->n") == "1 2");
    CHECK(trace.report.losses().empty());
    CHECK(!trace.info.has_timestamps);
  }
}

TEST_CASE("json lines: what is not there is never 0") {
  const std::string log = "{\"n\":1}\n{\"n\":null}\n{}\n{\"n\":NaN}\n{\"n\":true}\n";
  CHECK(integers(log, "args->n") == "1 ? ? ? 1");
  CHECK(integers(log, "args->n", {{"default", "n=-1"}}) == "1 -1 -1 -1 1");
  CHECK_THROWS_WITH_AS(integers(log, "args->n", {{"default", "n=x"}}), Contains("--default"),
                       Error);
}

TEST_CASE("json lines: fractions are doubles, unless they are scaled or kept as text") {
  const std::string log = "{\"t_\":0,\"x\":0.25}\n{\"x\":2}\n{\"x\":0.0005}\n";
  CHECK(values_of(read_text(log, {{"args->x", FieldType::real}}), "args->x") == "0.25 2 0.0005");
  CHECK(strings(log, "args->x", {{"field-type", "x=string"}}) == "0.25 2 0.0005");
  CHECK(integers(log, "args->x", {{"field-type", "x=int"}}) == "? 2 ?");
  const ReadTrace scaled = read_text(log, {{"args->x"}}, {{"scale", "x=1000"}});
  CHECK(values_of(scaled, "args->x") == "250 2000 1");
  CHECK(contains(messages_of(scaled), "line 3: `args->x` is `0.0005`"));
}

TEST_CASE("json lines: mixed and wide values") {
  const std::string mostly_numbers =
      "{\"x\":1}\n{\"x\":2}\n{\"x\":\"3\"}\n{\"x\":4}\n{\"x\":\"no\"}\n";
  CHECK_THROWS_WITH_AS(integers(mostly_numbers, "args->x"), Contains("--field-type x=int"), Error);
  CHECK(integers(mostly_numbers, "args->x", {{"field-type", "x=int"}}) == "1 2 3 4 ?");
  CHECK(strings("{\"x\":\"a\"}\n{\"x\":404}\n", "args->x") == "a 404");
  CHECK(integers("{\"x\":18446744073709551615}\n", "args->x") == "-1");
  CHECK(strings("{\"x\":18446744073709551616}\n", "args->x") == "18446744073709551616");
  CHECK_THROWS_AS(integers("{\"x\":18446744073709551615}\n{\"x\":-1}\n", "args->x"), Error);
}

TEST_CASE("json lines: keys and strings as programs write them") {
  CHECK(integers(R"({"a b":1,"a-b":2})", "args->a_b_2") == "2");
  CHECK(integers("{\"a.b\":1}\n{\"a\":{\"b\":2}}", "args->a.b") == "1 2");
  CHECK(integers(R"({"userId":1})", "args->user_id") == "1");
  CHECK(integers("{\"a\":1}\n{\"a\":{\"b\":2}}", "args->a._") == "1 ?");
  CHECK(integers(R"({"a_key_of_more_than_16":1,"a_key_of_more_than_17":2})",
                 "args->a_key_of_more_than_17") == "2");
  CHECK(strings(R"({"s":"\"\u00e9\ud83d\ude00\n"})", "args->s") == "\"\u00e9\U0001f600\n");
  CHECK(strings(R"({"s":"C:\dir"})", "args->s") == R"(C:\dir)");
  CHECK(strings("{\"s\":\"caf\xe9\t\xc3\xa9\"}", "args->s") == "caf\u00e9\t\u00e9");
}

TEST_CASE("json lines: a field past the limits on their number can still be named") {
  std::string log = "{\"list\":[0";
  for (int i = 1; i < 100; ++i) {
    log += fmt::format(",{}", i);
  }
  log += "]";
  for (int i = 0; i < 4200; ++i) {
    log += fmt::format(",\"k{}\":{}", i, i);
  }
  const ReadTrace trace = read_text(log + "}\n", {{"args->list[99]"}, {"args->k4199"}});
  CHECK(values_of(trace, "args->list[99]") == "99");
  CHECK(values_of(trace, "args->k4199") == "4199");
  CHECK(contains(messages_of(trace), "some fields are left out"));
}

TEST_CASE("json lines: bad lines are counted, and deep ones do no harm") {
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  const ReadTrace trace =
      read_text("{\"n\":1}\nStarting\n{\"n\":}\n{\"n\":2}{\"n\":3}\n{\"n\":4\n{\"d\":" + deep +
                    ",\"n\":5}\n{\"n",
                {{"args->n"}});
  CHECK(values_of(trace, "args->n") == "1 5");
  CHECK(trace.report.total(Loss::records_damaged) == 4);
  CHECK(trace.report.total(Loss::input_truncated) == 1);
}

TEST_CASE("json lines: an array that is never closed does not reach past its line") {
  const ReadTrace trace = read_text("{\"n\":1}\n{\"a\":[{\"b\":1},\n{\"n\":2}\n", {{"args->n"}});
  CHECK(values_of(trace, "args->n") == "1 2");
  CHECK(trace.report.total(Loss::records_damaged) == 1);
}

TEST_CASE("json lines: a thread keeps its name, however many others come between") {
  std::string log;
  for (int tid = 1; tid <= 20'000; ++tid) {
    log += fmt::format("{{\"tid\":{},\"comm\":\"{}\"}}\n", tid, tid % 2 == 0 ? "even" : "odd");
  }
  log += R"({"tid":2,"comm":"renamed"})"
         "\n";
  for (const int tid : {1, 1026, 2, 19'999, 30'000}) {
    log += fmt::format("{{\"event\":\"late\",\"tid\":{}}}\n", tid);
  }
  const ScriptRun run =
      run_script(R"(event:::late { @[execname] = sum(tid); } END { printa("%s %@d\n", @); })", log);
  CHECK(run.output == "renamed 2\neven 1026\nodd 20000\n<unknown> 30000\n\n");
}

TEST_CASE(
    "json lines: a record without a name has the same one, whether or not the log is sorted") {
  const std::string log = R"({"ts":"2024-01-01T00:00:03Z","tid":1}
{"ts":"2024-01-01T00:00:01Z","tid":1,"comm":"x"}
{"ts":"2024-01-01T00:00:05Z","tid":1,"comm":"y"}
{"ts":"2024-01-01T00:00:02Z","tid":1}
)";
  for (const std::string predicate : {"", "/timestamp/"}) {
    const ScriptRun run = run_script(
        "event::: " + predicate + R"({ @[execname] = count(); } END { printa("%s %@d\n", @); })",
        log);
    CHECK(run.output == "<unknown> 1\nx 1\ny 2\n\n");
  }
}

TEST_CASE(
    "json lines: a script that needs no order still has the times of the first and last event") {
  const std::string log = "{\"ts_ns\":5}\n{\"ts_ns\":9}\n{\"ts_ns\":-1}\n{\"ts_ns\":2}\n";
  const std::string count = R"(event::: { @ = count(); } END { printa("%@d", @); })";
  const ScriptRun unordered = run_script(count, log);
  CHECK(unordered.output == "3\n");
  CHECK(contains(unordered.messages.at(0), "line 3"));
  CHECK(run_script(R"(BEGIN, END { printf("%d ", timestamp); })" + count, log).output == "2 9 3\n");
}

TEST_CASE("json lines: sorting on disk gives the same order") {
  std::string log;
  for (int i = 0; i < 500; ++i) {
    log += fmt::format("{{\"ts_us\":{},\"n\":{}}}\n", i * 37 % 100, i);
  }
  const std::string sorted = integers(log, "args->n");
  CHECK(sorted.starts_with("0 100 200 300 400 73 173 "));
  CHECK(integers(log, "args->n", {{"sort-memory", "1k"}}) == sorted);
}

TEST_CASE("json lines: a log cut at any offset gives its whole lines, and tells of the rest") {
  const std::string log = read_file(trace_path("requests.jsonl"));
  read_every_prefix(log, {{"args->bytes"}}, [&](std::size_t size, const ReadTrace& trace) {
    const bool is_within_line = log[size - 1] != '\n' && log[size] != '\n';
    const std::string_view with_line_end = std::string_view(log).substr(0, size + 1);
    CHECK(std::ssize(trace.firings) == std::ranges::count(with_line_end, '\n'));
    CHECK(trace.report.total(Loss::input_truncated) == (is_within_line ? 1 : 0));
  });
}

}  // namespace
}  // namespace dtq::test
