#include <doctest/doctest.h>

#include "driver/session/session.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

EventOrder order_of(const std::string& script) {
  const TemporaryFolder folder;
  const StopRequest stop;
  const std::string log = folder.write("log", "7 1.000000 read(0, \"x\", 1) = 1 <0.000001>\n");
  Session session({.traces = {log}}, stop, [](Severity /*severity*/, std::string_view /*text*/) {});
  session.compile({.scripts = {{"test.d", script}}});
  return session.program().plan.order;
}

void check_bodies(EventOrder expected, std::initializer_list<const char*> bodies) {
  for (const std::string body : bodies) {
    CAPTURE(body);
    CHECK(order_of(R"(BEGIN { limit = 5; name = "a"; names[1] = "a"; self->n = 0; @a = count(); }
        END { printf("%d\n", limit++); printa(@a); } syscall::read:entry { )" +
                   body + " }") == expected);
  }
}

TEST_CASE("order: a script that only aggregates takes its events in any order") {
  check_bodies(EventOrder::any, {"@[execname, probefunc] = count();", "@ = max(timestamp);",
                                 "this->n = arg2 * limit; this->n++; @ = sum(this->n);",
                                 "if (arg0 > 1) { @[toupper(copyinstr(arg1))] = count(); }"});
}

TEST_CASE("order: what a thread keeps, and what only one thread can read, needs that thread's") {
  check_bodies(EventOrder::per_thread,
               {"self->n++;", "@ = sum(self->n);", "self->seen[arg0] = 1;", "@[name] = count();",
                "@[names[arg0]] = count();", "@[(uintptr_t)curthread] = count();",
                "@[ufunc(arg1)] = count();"});
}

TEST_CASE("order: output, shared state and time make a script serial") {
  check_bodies(EventOrder::serial,
               {"", "trace(arg0);", "exit(0);", "limit++;", "names[arg0] = execname;",
                "@ = sum(rand());", "@ = sum(aggval(@a));", "assert(arg0 < 5);", "clear(@a);",
                "self->n = speculation();", "*(int *)arg1 = 1;", "bcopy(alloca(1), alloca(1), 1);",
                "@[fds[arg0].fi_pathname] = count();"});
  CHECK(order_of("syscall::: { @ = count(); } tick-1s { @ticks = count(); }") ==
        EventOrder::serial);
  CHECK(order_of("syscall::: { @ = count(); } ERROR { faults++; }") == EventOrder::serial);
  CHECK(order_of("BEGIN, syscall::: { n++; }") == EventOrder::serial);
  CHECK(order_of("syscall::: { @ = count(); } syscall::: /0/ { n++; }") == EventOrder::any);
}

}  // namespace
}  // namespace dtq::test
