#include <doctest/doctest.h>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace dtq::test {
namespace {

TEST_CASE("kernel traces: events fire while trace_pipe is open, also of kinds that come late") {
  Process dtq(
      R"(dtq -q -r - -n 'event:::second { printf("%d\n", args->n); } event:::t* { trace(probename); })"
      R"( syscall:::entry { printf("%s\n", probefunc); }')");
  dtq.write("a-7 [0] 1.000001: first: x=1\na-7 [0] 1.000002: tick: x=1\n");
  dtq.write("a-7 [0] 1.000003: sys_close(fd: 3)\na-7 [0] 1.000004: second: n=41\n");
  dtq.wait_for_output("41\n");
  dtq.write("a-7 [0] 1.000005: third: y=2\na-7 [0] 1.000006: sys_dup(fildes: 3)\n");
  dtq.wait_for_output("dup\n");
  dtq.write("a-7 [0] 1.000000: second: m=0 n=42\n");
  const Outcome outcome = dtq.finish();
  CHECK(outcome.out == "tickclose\n41\nthirddup\n42\n\n");
  CHECK(outcome.err.find("1 event fired late") != std::string::npos);
}

TEST_CASE("kernel traces: a trace.dat may come down a pipe, and names the addresses in it") {
  const Outcome outcome =
      run(R"(cat shell_v7.dat | dtq -q -r - -n 'event:::print { @[func(args->ip)] = count(); })"
          R"( END { printa("%a %@d\n", @); }')",
          trace_path(""));
  CHECK(outcome.out.starts_with("vmlinux`tracing_mark_write 2\n"));
}

TEST_CASE("kernel traces: a sample has its own symbol where two files share an offset") {
  const Outcome outcome = run(
      R"(printf 'a 7 1.000001: cycles: \n\t              10 f (/x)\n\na 7 1.000002: cycles: \n)"
      R"(\t              10 g (/y)\n' | dtq -q -r - -n 'profile-99 { @[ufunc(arg1)] = count(); })"
      R"( END { printa("%A %@d\n", @); }')");
  CHECK(outcome.out.starts_with("x`f 1\ny`g 1\n"));
}

}  // namespace
}  // namespace dtq::test
