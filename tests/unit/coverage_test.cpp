#include "runtime/trace/model/coverage.h"

#include <doctest/doctest.h>

#include "driver/record/open_plan.h"
#include "driver/session/session.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

// The plan is widened as for `dtq check --save`.
bool misses_switches(const std::string& script) {
  const StopRequest stop;
  Session session({.traces = {trace_path("tasks.data")}}, stop,
                  [](Severity /*severity*/, std::string_view /*text*/) {});
  session.compile({.scripts = {{"test.d", script}}});
  CapturePlan plan = session.program().plan;
  widen_plan(plan, make_open_plan(session.catalogue(), {{}}));
  ProbeFilter filter(session.catalogue(), plan);
  return hides_events(Bearing::gap_in_switches, session.catalogue(), filter);
}

TEST_CASE("coverage: a missing switch is a gap only for a script that follows switches") {
  CHECK(misses_switches("sched:::off-cpu { @ = count(); }"));
  CHECK(misses_switches("proc:::exit { @ = sum(vtimestamp); }"));
  CHECK(!misses_switches("proc:::exit { @ = count(); }"));
}

}  // namespace
}  // namespace dtq::test
