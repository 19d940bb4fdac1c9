#include <doctest/doctest.h>
#include <dtq/dtq.h>

#include <future>
#include <map>

#include "tests/support/live.h"

namespace dtq::test {
namespace {

using Type = PushedProbe::Type;

Events shell_trace() {
  return Events::files({DTQ_SOURCE_DIR "/tests/traces/shell.strace"});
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
