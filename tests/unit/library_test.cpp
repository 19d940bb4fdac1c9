#include <doctest/doctest.h>
#include <dtq/dtq.h>

#include <future>
#include <map>

#include "tests/support/files.h"
#include "tests/support/live.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

using Type = PushedProbe::Type;

Events shell_trace() {
  return Events::files({source_path("tests/traces/shell.strace")});
}

Query requests(const std::string& script, Reporting reporting = {}) {
  Query query(Events::pushed({{"request", {{"path", Type::string}, {"bytes", Type::int64}}},
                              {"shop::pay:done", {{"cents", Type::uint64}}}}),
              std::move(reporting));
  query.compile({.text = script, .options = {"quiet"}});
  return query;
}

std::map<std::string, std::int64_t> by_name(const AggregationResult* aggregation) {
  REQUIRE(aggregation != nullptr);
  std::map<std::string, std::int64_t> values;
  for (const AggregationResult::Row& row : aggregation->rows) {
    values[std::get<std::string>(row.keys.at(0))] = row.value;
  }
  return values;
}

TEST_CASE("library: a file gives aggregations, failures and text") {
  std::string text;
  Query query(shell_trace(), {.on_output = [&](std::string_view more) { text += more; }});
  query.compile({.text = R"(#pragma D parameter least 1
      syscall::write:entry { @writes[execname] = count(); assert(arg2 >= $least, "tiny"); }
      END { printf("done"); })",
                 .arguments = {"least=3"},
                 .options = {"quiet"}});
  const Result result = query.run();
  CHECK(by_name(result.find("writes")) ==
        std::map<std::string, std::int64_t>{{"cat", 1}, {"echo", 1}, {"sh", 5}});
  CHECK(result.find("other") == nullptr);
  CHECK(text.starts_with("done\n"));
  REQUIRE(result.has_failures());
  CHECK(result.assertions.at(0).check_count == 7);
  CHECK(result.assertions.at(0).failures.at(0).operands.at(0) == Failure::Operand{"arg2", 2});
  CHECK(result.doubts.empty());
}

TEST_CASE("library: a table has its units, plain numbers and empty cells") {
  Query query = requests(R"(
      event:::request {
        row("requests", "PATH", args->path, "SIZE", as_size(args->bytes), "OF 8", as_percent(2, args->bytes));
      }
      shop::pay:done { row("payments", "CENTS", args->cents); })");
  query.push({.values = {"/cart", 8}});
  query.push({.values = {"/", 0}});
  const Result result = query.run();
  using enum TableResult::Unit;
  const TableResult expected = {"requests",
                                {{"PATH", none, true}, {"SIZE", bytes}, {"OF 8", percent}},
                                {{"/cart", 8, 25.0}, {"/", 0, std::nullopt}}};
  REQUIRE(result.tables.size() == 2);
  CHECK(*result.find_table("requests") == expected);
  CHECK(result.find_table("payments")->rows.empty());
  CHECK(result.find_table("other") == nullptr);
}

TEST_CASE("library: rows past statesize are counted") {
  Query query =
      requests("#pragma D option statesize=1m\nevent::: { row(\"t\", \"N\", args->bytes); }");
  constexpr std::int64_t count = 20'000;
  for (std::int64_t i = 0; i < count; ++i) {
    query.push({.values = {"/", i}});
  }
  const TableResult table = query.run().tables.at(0);
  CHECK(table.rows_left_out > 0);
  CHECK(table.rows.size() + table.rows_left_out == count);
  CHECK(table.rows.back().at(0) == Value(std::ssize(table.rows) - 1));
}

std::string printed(const Events& events, const std::string& script) {
  std::string text;
  Query query(events, {.on_output = [&](std::string_view more) { text += more; }});
  query.compile({.text = script, .options = {"quiet"}});
  query.run();
  return text;
}

TEST_CASE("library: events have a window, flags for reading, and offsets") {
  using namespace std::chrono_literals;
  const TemporaryFolder folder;
  const std::string path = folder.write("log", "ts,pid,n\n10,7,1\n20,7,2\n30,7,3\n");
  const Events log = Events::files({path}).with("time-unit", "ms");
  const std::string show = R"(event::: { printf("%d ", args->n); })";
  CHECK(printed(log.within({.from = 10ms}), show) == "2 3 \n");
  CHECK(printed(log.within({.from = 10ms, .to = 30ms, .is_on_trace_clock = true}), show) ==
        "1 2 \n");
  const Events dated =
      Events::files({folder.write("dated", "ts,n\n2026-03-14T23:57Z,1\n2026-03-14T23:58Z,2\n")});
  CHECK(printed(dated.within({.from_date = "2026-03-14T23:58:00Z"}), show) == "2 \n");
  CHECK(printed(dated.within({.to_date = "2026-03-15 00:58"}).with("time-zone", "Europe/Paris"),
                show) == "1 \n");
  const Events twice = Events::files({path, path}).with("time-unit", "ms");
  CHECK(printed(twice.with_clock_offset(1, 15ms), show) == "1 2 1 3 2 3 \n");
  CHECK(printed(twice.with_shared_pids(), R"(event::: { printf("%d", pid); })") == "777777\n");

  CHECK_THROWS_AS((void)log.with("time-unit", "fortnight"), Error);
  CHECK_THROWS_AS((void)log.with("colour", "red"), Error);
  CHECK_THROWS_AS((void)log.within({.from = 2ms, .to = 1ms}), Error);
  CHECK_THROWS_AS((void)log.with_clock_offset(1, 0ms), Error);
}

TEST_CASE("library: a query records, with a script or without") {
  const TemporaryFolder folder;
  const std::string path = folder.path() / "run.dtq";
  const std::string script = R"(syscall::write:entry { printf("%s %d\n", execname, arg2); })";
  SUBCASE("all of a trace") {
    Query query(shell_trace());
    query.record({path});
    CHECK(query.run().doubts.empty());
    CHECK(printed(Events::files({path}), script) == printed(shell_trace(), script));
    Query again(shell_trace());
    again.record({path});
    CHECK_THROWS_AS(again.run(), Error);
  }
  SUBCASE("a command") {
    SKIP_IF(ptrace_obstacle());
    Query query(Events::command({"sh", "-c", "echo four >/dev/null; exit 7"}));
    query.record({path});
    CHECK(query.run().command.value_or(CommandEnd()).exit_status == 7);
    CHECK(printed(Events::files({path}), script) == "sh 5\n\n");
  }
  SUBCASE("pushed events") {
    Query query(Events::pushed({{"request", {{"bytes", Type::int64}}}}));
    query.record({path});
    query.compile({"event:::request"});
    query.push({.time = 5, .values = {42}});
    query.run();
    CHECK(printed(Events::files({path}), "event::: { trace(args->bytes); }") == "42\n");
  }
}

TEST_CASE("library: a check gives the program's verdict") {
  const TemporaryFolder folder;
  const auto check = [](const std::string& text, const CheckTerms& terms = {}) {
    return Query(shell_trace()).check({{text}, Script::load("no_network")}, terms);
  };
  CHECK(check("syscall::write:entry { assert(arg2 > 0); }").status == 0);
  const CheckResult failed = check(R"(syscall::write:entry { assert(arg2 > 2, "tiny"); })");
  CHECK(failed.status == 3);
  CHECK(failed.findings.at(0).outcome == CheckFinding::Outcome::failed);
  CHECK(failed.junit.find("<failure") != std::string::npos);
  CHECK(check("syscall::fsync:entry { assert(0); }").status == 4);
  CHECK(check("syscall::fsync:entry { assert(0); }", {.allowed = {"no-events"}}).status == 0);
  CHECK(check("nonsense {").status == 1);

  const std::string baseline = folder.path() / "baseline";
  const std::string twice = "syscall::write:entry { @ = sum(2); }";
  REQUIRE(check("syscall::write:entry { @ = sum(1); }",
                {.baseline = baseline, .updates_baseline = true})
              .status == 0);
  CHECK(check(twice, {.baseline = baseline}).status == 3);
  CHECK(check(twice, {.baseline = baseline, .tolerances = {"+100%"}}).status == 0);
  CHECK_THROWS_AS(check(twice, {.tolerances = {"5"}}), Error);
}

std::string output_of(const Events& events, const std::function<void(Query&)>& use) {
  std::string text;
  Query query(events, {.on_output = [&](std::string_view more) { text += more; }});
  use(query);
  CHECK(query.status() == 0);
  CHECK_THROWS_AS(use(query), UsageError);
  return text;
}

TEST_CASE("library: each of the program's tools is a call") {
  const TemporaryFolder folder;
  const Events one = Events::files({folder.write("1.csv", "ts,name,n\n1,a,5\n")});
  const Events two = Events::files({folder.write("2.csv", "ts,name,n\n1,a,5\n2,a,7\n")});
  const Scripts sum = {.list = {{"event:::a { @n = sum(args->n); }"}}};
  CHECK(contains(output_of(two, &Query::info), "Firings       2\n"));
  CHECK(contains(output_of(two, [&](Query& query) { query.list_probes(sum, true); }),
                 "args->n: int64_t"));
  CHECK(contains(output_of(two, [](Query& query) { query.dump({}, DumpFormat::json); }),
                 R"("args->n":7})"));
  CHECK(contains(output_of(one, [&](Query& query) { query.diff(two, sum); }), "+140.0%"));
  CHECK(contains(output_of(two, [&](Query& query) { query.view(sum); }), "</html>"));
}

TEST_CASE("library: runs in parts give merged aggregations") {
  const TemporaryFolder folder;
  const std::string log = folder.write("1.csv", "ts,name,n\n1,a,5\n");
  const std::string other = folder.write("2.csv", "ts,name,n\n1,a,7\n");
  const Scripts sum = {.list = {{"event:::a { @n = sum(args->n); }"}}};
  CHECK(Query(Events::files({log, other})).run_in_parts(sum).find("n")->rows.at(0).value == 12);

  const std::string part = folder.path() / "1.part";
  Query(Events::files({log})).run_in_parts(sum, {.partial = part});
  Query merging(Events::files({part, part, other}));
  CHECK(merging.merge().find("n")->rows.at(0).value == 10);
  CHECK(merging.status() == status::error);
}

TEST_CASE("library: output goes to a path, unless that is being read") {
  const TemporaryFolder folder;
  const std::string log = folder.write("1.csv", "ts,name,n\n1,a,5\n");
  const std::string out = folder.write("out.csv", "earlier\n");
  Query query(Events::files({log}), {.format = ResultFormat::csv, .path = out});
  query.compile({"event:::a { @n = sum(args->n); assert(args->n == 0); }"});
  query.run();
  CHECK(read_file(out).starts_with("timestamp,name"));
  CHECK(query.status() == status::failed_check);
  CHECK_THROWS_AS(Query(Events::files({log}), {.path = log}).info(), Error);
}

TEST_CASE("library: what cannot be done throws") {
  CHECK_THROWS_AS(Events::files({}), Error);
  CHECK_THROWS_AS(Script::load("no_such_script"), Error);
  CHECK_THROWS_AS(Query(Events::files({"/nonexistent"})).compile({"BEGIN {}"}), Error);
  CHECK_THROWS_AS(Query(shell_trace()).compile({"BEGIN { x }"}), Error);
  CHECK_THROWS_AS(Query(shell_trace()).run(), Error);
  CHECK_THROWS_AS(Query(Events::pushed({{"a:b"}})), Error);
  Query query(shell_trace());
  query.compile({"BEGIN { exit(9); }"});
  CHECK_THROWS_AS(query.push({}), Error);
  CHECK(query.run().exit_status == 9);
  CHECK_THROWS_AS(query.run(), Error);
}

TEST_CASE("library: pushed events have fields, threads and ticks") {
  Query query = requests(R"(
      event:::request { @bytes[args->path] = sum(arg1); self->seen++; @most[execname] = max(self->seen); }
      shop::pay:done { @bytes["paid"] = sum(args->cents); }
      tick-1ms { @bytes["ticks"] = sum(1); })");
  for (int i = 0; i < 5000; ++i) {
    query.push({0, i * 1000ULL, {i % 2 == 0 ? "/a" : "/b", 3}, 1, i % 5, "server"});
  }
  CHECK_THROWS_AS(query.push({1, 0, {7}}), Error);
  CHECK_THROWS_AS(query.push({1, 5'000'000, {-7}}), Error);
  CHECK_THROWS_AS(query.push({1, 5'000'000, {}}), Error);
  CHECK_THROWS_AS(query.push({2, 5'000'000, {}}), Error);
  query.push({1, 5'000'000, {7}, 1, 1, "server"});
  const Result result = query.run();
  CHECK(by_name(result.find("bytes")) ==
        std::map<std::string, std::int64_t>{{"/a", 7500}, {"/b", 7500}, {"paid", 7}, {"ticks", 5}});
  CHECK(by_name(result.find("most")).at("server") == 1000);
}

TEST_CASE("library: a pushed run can exit early, throw, be empty, or be dropped") {
  const auto push_many = [](Query& query) {
    for (int i = 0; i < 3000; ++i) {
      query.push({1, 0, {i}});
    }
  };
  Query early = requests("shop::: { @ = count(); } shop::: /arg0 == 9/ { exit(2); }");
  push_many(early);
  CHECK(early.run().aggregations.at(0).rows.at(0).value == 10);

  Query throwing = requests("shop::: { trace(1); }",
                            {.on_output = [](std::string_view) { throw std::domain_error(""); }});
  CHECK_THROWS_AS(push_many(throwing), std::domain_error);

  CHECK(requests("shop::: {}").run().doubts.at(0).kind == Doubt::Kind::no_events);

  std::string text;
  {
    Query dropped = requests("shop::: { n++; } END { trace(1); }",
                             {.on_output = [&](std::string_view more) { text += more; }});
    push_many(dropped);
  }
  CHECK(text.empty());
}

TEST_CASE("threads: the library runs queries at once") {
  const auto count = [](const char* call) {
    Query query(shell_trace());
    query.compile({.text = "syscall::$1:entry { @ = count(); }", .arguments = {call}});
    return query.run().aggregations.at(0).rows.at(0).value;
  };
  for (int round = 0; round < 5; ++round) {
    auto writes = std::async(std::launch::async, count, "write");
    auto execs = std::async(std::launch::async, count, "execve");
    CHECK(writes.get() == 7);
    CHECK(execs.get() == count("execve"));
  }
}

TEST_CASE("library: two commands are traced at once, each with its words and its status") {
  SKIP_IF(ptrace_obstacle());
  const auto trace = [](const std::string& status) {
    Query query(Events::command({"sh", "-c", "echo \"it's\" >/dev/null; exit " + status}));
    query.compile(
        {.text = "syscall::write:entry { @ = sum(arg2); }", .options = {"backend=ptrace"}});
    return query.run();
  };
  auto other = std::async(std::launch::async, trace, "3");
  const Result own = trace("0");
  CHECK(own.aggregations.at(0).rows.at(0).value == 5);
  CHECK(!own.command->has_failed());
  CHECK(other.get().command->exit_status == 3);
}

}  // namespace
}  // namespace dtq::test
