#include <doctest/doctest.h>
#include <fmt/core.h>

#include "random_program.h"
#include "tests/support/property.h"
#include "tests/support/run_script.h"

namespace dtq::test {
namespace {

constexpr const char* one_call = "7 getpid() = 7\n";

void check_random_programs(const std::string& probe) {
  check_property(40, [&] {
    const auto seed = *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
    const RandomProgram program = make_random_program(seed, probe);
    RC_LOG(program.script);
    RC_ASSERT(run_script(program.script, one_call).output == program.expected_output);
  });
}

TEST_CASE("generated code: unoptimised, it agrees with a plain evaluator") {
  check_random_programs("BEGIN");
}

TEST_CASE("generated code: optimised, it agrees with a plain evaluator") {
  check_random_programs("syscall:::entry");
}

TEST_CASE("generated code: constants fold to what it computes") {
  check_property(15, [] {
    const auto number =
        rc::gen::oneOf(rc::gen::resize(100, rc::gen::arbitrary<std::int64_t>()),
                       rc::gen::element<std::int64_t>(INT64_MIN + 1, -1, 1, 63, 64));
    const auto type = rc::gen::element<std::string>("char", "unsigned short", "int", "unsigned",
                                                    "long", "size_t");
    const std::string left_type = *type;
    const std::string right_type = *type;
    const std::string left =
        fmt::format("({}){}ULL", left_type, static_cast<std::uint64_t>(*number));
    const std::string right =
        fmt::format("({}){}ULL", right_type, static_cast<std::uint64_t>(*number | 1));
    std::string folded;
    std::string computed =
        fmt::format("{} a; {} b; BEGIN {{ a = {}; b = {}; }}", left_type, right_type, left, right);
    for (const char* op : {"+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "==", "!=", "<",
                           "<=", ">", ">=", "&&", "||", "^^"}) {
      folded += fmt::format(R"(BEGIN {{ printf("is %d\n", (long)({} {} {})); }})", left, op, right);
      computed += fmt::format(R"(BEGIN {{ printf("is %d\n", (long)(a {} b)); }})", op);
    }
    RC_LOG(folded);
    RC_ASSERT(run_script(folded, one_call).output == run_script(computed, one_call).output);
  });
}

TEST_CASE(
    "generated code: strings that are held survive the sweeps, and the others do not pile up") {
  std::string log;
  for (int i = 0; i < 30'000; ++i) {
    log += fmt::format("7 close({}) = 0\n", i);
  }
  // Without sweeps the passing strings would fill the state, and the keys would be dropped.
  const ScriptRun run = run_script(R"(
      #pragma D option statesize=256k
      syscall:::entry { this->text = strjoin("passing ", lltostr(arg0)); }
      syscall:::entry /arg0 == 1/ {
        global = strjoin(this->text, "g");
        self->own = strjoin(this->text, "t");
        array[strjoin(this->text, "k")] = strjoin(this->text, "v");
        pointer = (char *)strjoin(this->text, "p");
        held = speculation();
      }
      syscall:::entry /arg0 == 2/ { speculate(held); printf("%s\n", this->text); }
      syscall:::entry /arg0 % 10000 == 3/ { @[this->text] = count(); }
      syscall:::entry /arg0 == 29999/ {
        printf("%s %s %s %s\n", global, self->own, array[strjoin("passing ", "1k")], pointer);
        printa("%s %@d\n", @);
      }
      END { commit(held); })",
                                   log);
  CHECK(run.output ==
        "passing 1g passing 1t passing 1v passing 1p\npassing 10003 1\npassing 20003 1\npassing 3 "
        "1\npassing 2\n\n");
  CHECK(run.messages.empty());
}

TEST_CASE("generated code: trunc() makes room again in a state that strings had filled") {
  std::string log;
  for (int i = 0; i < 20'000; ++i) {
    log += fmt::format("7 1700000000.{:06} chdir(\"{:0200}\") = 0\n", i, i);
  }
  log += "7 1700000003.000000 close(3) = 0\n";
  const ScriptRun run = run_script(R"(
      #pragma D option statesize=1m
      syscall::chdir:entry { @paths[copyinstr(arg0)] = count(); }
      tick-1s { trunc(@paths); }
      syscall::close:entry { @closed[arg0] = count(); }
      END { printa("%d %@d", @closed); })",
                                   log);
  CHECK(run.output == "3 1\n");
  REQUIRE(run.messages.size() == 1);
  CHECK(run.messages[0].find("test.d:3:") == 0);
}

}  // namespace
}  // namespace dtq::test
