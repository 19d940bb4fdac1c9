// <dtq/probe.h> in a command that dtq starts. See tests/programs/shop.c.
#include <fmt/core.h>

#include <csignal>

#include "runtime/trace/live/app/description.h"
#include "tests/support/back_ends.h"
#include "tests/support/files.h"
#include "tests/support/shop.h"

namespace dtq::test {
namespace {

using doctest::Contains;

constexpr std::string_view print_orders =
    R"(app:shop::order { printf("%d %s\n", args->id, args->item); })";

// Each thread's ids must come as 1, 2, 3 and so on.
constexpr std::string_view count_orders = R"(
    self int id;
    app:shop::order { @orders = count(); @gaps = sum(args->id != ++self->id); }
    END { printa("%@d orders, %@d gaps\n", @orders, @gaps); })";

TEST_CASE("app probes: they fire between the system calls around them") {
  const Shop shop;
  for_each_back_end(shop, [](const BackEnd& back_end) {
    const Outcome outcome = back_end.trace(R"(
        app:shop::order { printf("%s %s %d %s %s\n", execname, probemod, args->id, args->item, copyinstr(arg1)); }
        syscall::getpgid: { printf("%s\n", probename); }
        proc:::exit { printf("exit\n"); })",
                                           "./shop between_calls 2");
    CHECK(outcome.out ==
          "shop shop 1 jam jam\nentry\nreturn\nshop shop 2 rye rye\nentry\nreturn\nexit\n");
    CHECK(outcome.err == "");
  });
}

TEST_CASE("app probes: alone, they need neither ptrace nor perf events") {
  const Shop shop;
  const auto without_both = [&](std::string_view script, std::string_view command) {
    return shop.run_unprivileged(
        fmt::format("./forbid ptrace ./forbid perf_event_open dtq -qn {} -c {}",
                    shell_quoted(script), shell_quoted(command)));
  };
  Outcome outcome = without_both(print_orders, "sh -c '(sleep 0.1; ./shop orders 2) & exit 3'");
  CHECK(outcome.out == "1 jam\n2 rye\n\n");
  CHECK(outcome.err.c_str() == Contains("the command exited with status 3"));

  outcome = without_both(R"(app::: { printf("%s\n", execname); })", "./shop orders 1");
  CHECK(outcome.out == "shop\n\n");
  CHECK(outcome.err.c_str() == Contains("the name that a thread had at its first probe"));
}

TEST_CASE("app probes: arguments have the types of their expressions") {
  const Outcome outcome = Shop().trace(R"(
      app:shop::opened { printf("opened\n"); }
      app:shop::eight {
        printf("%d %d %u %d %s %d %s %x %d\n", args->small, args->least, args->most, args->narrow,
               args->text, args->unit_price, args->nothing, args->place, arg7);
      })",
                                       "./shop types");
  CHECK(outcome.out ==
        "opened\n-1 -9223372036854775808 18446744073709551615 -3 array 7 <null> 1000 4096\n");
  CHECK(outcome.err == "");
}

TEST_CASE("app probes: a fraction is never cut silently") {
  const Shop shop;
  const auto weigh = [&](std::string_view value, std::string_view flags) {
    return shop.trace(fmt::format("app:shop::weighed {{ trace({}); printf(\";\"); }}", value),
                      "./shop types", flags);
  };
  Outcome outcome = weigh("args->kilos", "");
  CHECK(outcome.out == "0.1;3;");
  CHECK(weigh("args->price", "").out == "2.0005;-1e+300;");

  outcome = weigh("args->kilos", "--scale kilos=10");
  CHECK(outcome.out == "1;30;");
  CHECK(outcome.err == "");
  CHECK(weigh("args->price", "--field-type price=string").out == "2.0005;-1e+300;");

  outcome = weigh("args->price", "--scale price=1000");
  CHECK(outcome.out == "2001;");
  CHECK(outcome.err.c_str() == Contains("such values are rounded"));
  CHECK(outcome.err.c_str() == Contains("is `-1e+300`, which is a fault to read"));

  outcome = weigh("args->kilos", "--field-type kilos=int");
  CHECK(outcome.out == "3;");
  CHECK(outcome.err.c_str() ==
        Contains("is `0.1`, which is a fault to read without `--field-type kilos=double`"));
  CHECK(weigh("arg0", "").out == "");
}

TEST_CASE("app probes: strings that do not fit are cut, with a notice") {
  const Outcome outcome = Shop().trace(R"(app:shop::notes {
        printf("%d %d %d %d", strlen(args->first), strlen(args->second), strlen(args->third), args->after);
      })",
                                       "./shop long_text 5000", "-x strsize=8192");
  CHECK(outcome.out == "4095 3977 0 5");
  CHECK(outcome.err.c_str() == Contains("`args->first` of `app:shop::notes` is cut to 4095 bytes"));
}

TEST_CASE("app probes: C++ has scopes, and more kinds of string") {
  const Outcome outcome = Shop().trace(R"(
      app::: { printf("%s\n", probename); }
      app:::visit_begin {
        printf("%d %s %d %d %d\n", strlen(args->name), args->part, strlen(args->temporary), args->till, args->is_new);
      }
      app:::pay_begin { printf("%d\n", args->amount); })",
                                       "./shop_scopes");
  CHECK(outcome.out ==
        "visit_begin\n40 bas 41 -2 1\npay_begin\n5\npay_end\npay_begin\n-1\npay_end\nrefused\n"
        "visit_end\n");
}

TEST_CASE("app probes: one that is off evaluates nothing") {
  const Shop shop;
  CHECK(shop.run("./shop evaluations 5").out == "0 evaluated\n");
  CHECK(shop.trace("app:shop::refund {}", "./shop evaluations 5").out == "0 evaluated\n");
  CHECK(shop.trace("app:shop::ord?r {}", "./shop evaluations 5").out == "5 evaluated\n");
}

TEST_CASE("app probes: DTQ_NPROBE leaves nothing of them") {
  const std::string program = program_path("shop_without_probes");
  CHECK(run(program).status == 0);
  CHECK(live::app::read_descriptions(program).empty());
  for (const std::string_view name : {"dtq_probe_register_", "stapsdt"}) {
    CHECK(read_file(program).find(name) == std::string::npos);
    CHECK(read_file(program_path("shop")).find(name) != std::string::npos);
  }
}

TEST_CASE("app probes: an argument that could not be passed whole does not compile") {
  SKIP_IF(run("command -v cc").status == 0 ? std::nullopt
                                           : std::optional<std::string>("it needs cc"));
  const auto compile = [](std::string_view arguments) {
    return run(
        fmt::format("echo 'void f(void) {{ DTQ_PROBE(shop, order{}); }}' | cc -std=c11 -Wall "
                    "-Wextra -Wpedantic -Werror "
                    "-fsyntax-only -I {} -include dtq/probe.h -x c -",
                    arguments, shell_quoted(source_path("runtime/inprocess/probe/include"))));
  };
  CHECK(compile("").status == 0);
  CHECK(compile(R"(, "price", 1.5)").status == 0);
  CHECK(compile(R"(, "price", 1.5L)").err.c_str() == Contains("up to 64 bits"));
  CHECK(compile(R"(, "price")").err.c_str() == Contains("pairs of a name and a value"));
}

TEST_CASE("app probes: each is a USDT probe too, with a semaphore") {
  SKIP_IF(bpf_obstacle());
  const Shop shop;
  const Outcome outcome = BackEnd(BackEnd::Kind::bpf, shop)
                              .trace(R"(shop$target:::order {
                                          @[arg0, copyinstr(arg1)] = count();
                                        }
                                        END { printa("%d %s %@d\n", @); })",
                                     "./shop evaluations 2");
  CHECK(outcome.out == "2 evaluated\n1 jam 1\n2 rye 1\n");
}

TEST_CASE("app probes: events outlive the program") {
  const Shop shop;
  for (const auto& [action, signal] : {std::pair("killed", "SIGKILL"), {"crashed", "SIGSEGV"}}) {
    const Outcome outcome = shop.trace(count_orders, fmt::format("./shop {} 1000", action));
    CHECK(outcome.out == "1000 orders, 0 gaps\n");
    CHECK(outcome.err == fmt::format("dtq: the command was killed by {}\n", signal));
  }
}

TEST_CASE("app probes: a child has blocks of its own, however it was forked") {
  const Outcome outcome = Shop().trace(R"(
      app:shop::order { @[pid == $target, pid == tid, ppid == $target] = count(); }
      END { printa("%d %d %d: %@d\n", @); })",
                                       "./shop forks 1000");
  CHECK(outcome.out == "0 1 1: 2000\n1 1 0: 2000\n");
  CHECK(outcome.err == "");
}

TEST_CASE("app probes: thousands of short threads lose nothing") {
  const Shop shop;
  Outcome outcome = shop.trace(count_orders, "./shop short_threads 3000");
  CHECK(outcome.out == "6000 orders, 0 gaps\n");
  CHECK(outcome.err == "");
  for_each_back_end(shop, [](const BackEnd& back_end) {
    CHECK(back_end.trace(count_orders, "./shop short_threads 100").out == "200 orders, 0 gaps\n");
  });
}

TEST_CASE("app probes: the blocks of threads that have ended are used again") {
  const Shop shop;
  Process dtq(shop.unprivileged(fmt::format(
      "exec dtq -b 512k -qn {} -c './shop serve'",
      shell_quoted(R"(int n; app:shop::order /++n % 20 == 0/ { printf("[%d]", n); })"))));
  for (int turn = 1; turn <= 10; ++turn) {
    dtq.write("short_threads 10\n");
    dtq.wait_for_output(fmt::format("[{}]", turn * 20));
  }
  CHECK(dtq.finish().err == "");
}

TEST_CASE("app probes: a signal handler may interrupt one with another") {
  const Outcome outcome =
      Shop().trace(fmt::format(R"(app:shop::alarm /args->name == "alarm"/ {{ @alarms = count(); }}
                     END {{ printa("%@d alarms\n", @alarms); }} {})",
                               count_orders),
                   "./shop signals 200000");
  const std::string alarms = outcome.out.substr(0, outcome.out.find('\n') + 1);
  CHECK(outcome.out == alarms + alarms + "200000 orders, 0 gaps\n");
}

TEST_CASE("app probes: a signal handler may jump out of one") {
  const Outcome outcome =
      Shop().trace(fmt::format("app:shop::busy {{}} {}", count_orders), "./shop jumps 50");
  CHECK(outcome.out == "3 orders, 0 gaps\n");
  CHECK(outcome.err == "");
}

TEST_CASE("app probes: errno is kept") {
  CHECK(Shop().trace("app::: {}", "./shop keeps_errno 10000", "-b 32k").out == "kept\n");
}

TEST_CASE("app probes: a library that is loaded and unloaded misses no event") {
  const Shop shop;
  Outcome outcome =
      shop.trace(R"(app::: { printf("%s %d\n", probename, arg0); })", "./shop plugin 2");
  CHECK(outcome.out == "wrapped 1\norder 1\nwrapped 2\norder 2\n");

  // Its arguments cannot be known beforehand, so they are taken to be integers.
  constexpr std::string_view script = R"(app:gifts::wrapped { trace(args->id); }
                                         app:gifts:: { trace(args->paper); })";
  CHECK(shop.trace(script, "./shop plugin 2", "--field-type paper=string").out == "1red2red");
  outcome = shop.trace(script, "./shop plugin 2");
  CHECK(outcome.out == "12");
  CHECK(outcome.err.c_str() == Contains("without `--field-type paper=string`"));
}

TEST_CASE("app probes: a preloaded library has them too, even inside malloc") {
  const Outcome outcome = Shop().trace(
      fmt::format("app:heap::asked {{ @ = max(1); }} END {{ printa(\"%@d\\n\", @); }} {}",
                  print_orders),
      "env LD_PRELOAD=./libshop_static.so ./shop plugin 1");
  CHECK(outcome.out == "100 bag\n1 jam\n1\n");
  CHECK(outcome.err == "");
}

TEST_CASE("app probes: they go on after an exec, even with no environment") {
  CHECK(Shop().trace(print_orders, "./shop exec_bare 1").out == "1 jam\n1 jam\n2 rye\n");
}

TEST_CASE("app probes: a program never waits for room, and what it drops is counted") {
  const Shop shop;
  Process dtq(shop.unprivileged(fmt::format(
      "exec dtq -b 32k -qn {} -c './shop serve'",
      shell_quoted(R"(app:shop::order { @ = count(); } END { printa("taken %@d\n", @); })"))));
  dtq.wait_for_output("ready");
  dtq.signal(SIGSTOP);
  dtq.write("orders 100000\n");
  dtq.wait_for_output("turn 1: 100000.");
  dtq.signal(SIGCONT);
  const Outcome outcome = dtq.finish();
  const int taken = std::stoi(outcome.out.substr(outcome.out.find("taken ") + 6));
  CHECK(taken >= 4 * 203);
  CHECK(outcome.err.c_str() == Contains(fmt::format(" {} events", 100000 - taken).c_str()));
}

TEST_CASE("app probes: a program that overwrites their memory harms neither itself nor dtq") {
  const Outcome outcome = Shop().trace("app::: { @ = count(); }", "./shop scribble 1");
  CHECK(outcome.status == 0);
  CHECK(outcome.out.starts_with("survived\n"));
  CHECK(outcome.err.c_str() == Contains("app probes: "));
}

TEST_CASE("app probes: one that is not there is told") {
  const Shop shop;
  Outcome outcome = shop.trace("app:shop::ordre {}", "./shop orders 1");
  CHECK(outcome.status == 1);
  CHECK(outcome.err.c_str() == Contains("did you mean `app:shop::order`?"));
  outcome = shop.trace("app:shop::order { trace(args->iten); }", "./shop orders 1");
  CHECK(outcome.err.c_str() == Contains("did you mean `args->item`?"));
  outcome = shop.trace("app:::order { ustack(); }", "./shop orders 1");
  CHECK(outcome.err.c_str() == Contains("an `app` probe has no stacks"));
  outcome = shop.trace("app::: {}", "true");
  CHECK(outcome.err.c_str() == Contains("no traced program reached a probe that `app:::` matches"));
}

TEST_CASE("app probes: the default recording has them, with all their arguments") {
  SKIP_IF(ptrace_obstacle());
  const Shop shop;
  REQUIRE(shop.run_unprivileged(
                  "dtq record -o run.dtq -c \"sh -c './shop between_calls 1; ./shop plugin 1; "
                  "./shop types'\"")
              .status == 0);
  const Outcome outcome = shop.run(fmt::format("dtq -r run.dtq -qn {}", shell_quoted(R"(
      app:shop::order { printf("%d %s %s\n", args->id, args->item, copyinstr(arg1)); }
      syscall::getpgid:entry /execname == "shop"/ { printf("call\n"); }
      app:gifts::wrapped { printf("%s\n", args->paper); }
      app:shop::weighed { printf("%s\n", args->kilos); }
      app:shop::refund { printf("%d\n", args->id); })")));
  CHECK(outcome.out == "1 jam jam\ncall\nred\n1 jam jam\n0.1\n3\n\n");
}

}  // namespace
}  // namespace dtq::test
