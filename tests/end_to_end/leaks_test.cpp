#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/support/back_ends.h"

namespace dtq::test {
namespace {

// Makes "FUNCTION BYTES" of folded stacks.
constexpr std::string_view by_function = R"sh(--format folded |
    awk 'match($0, /by_[a-z]+/) { sum[substr($0, RSTART, RLENGTH)] += $NF; next }
         { print } END { for (name in sum) print name, sum[name] }' | sort)sh";

std::string leaked(int by_calloc) {
  return fmt::format("by_aligning 344\nby_calloc {}\nby_malloc 100\nby_new 296\nby_realloc 500\n",
                     by_calloc);
}

TEST_CASE("leaks: each allocator's blocks are charged to its caller") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage({"leaky"});
  const auto report = [&](std::string_view flags) {
    return stage.run_unprivileged(fmt::format("dtq -s leaks {} {}", flags, by_function)).out;
  };
  CHECK(report("-c ./leaky") == leaked(150));
  // The child adds its own block, and the exec takes away all of the parent's.
  CHECK(report("-c './leaky again'") == leaked(300));
  stage.run_unprivileged("dtq record -o run.dtq -s leaks -c ./leaky");
  CHECK(report("-r run.dtq") == leaked(150));
  CHECK(stage.run_unprivileged("dtq check -s leaks -c ./leaky max_leaked=1390").status == 0);
  CHECK(stage.run_unprivileged("dtq check -s leaks -c ./leaky max_leaked=1389").status == 3);
}

TEST_CASE("leaks: a running process gives the same") {
  SKIP_IF(bpf_obstacle());
  const Stage stage({"leaky"});
  const Outcome outcome = stage.run(R"(mkfifo gate; ./leaky &
      dtq -s leaks -n 'BEGIN { printf("attached\n"); }' -p $! |
          { read -r line; : > gate; cat; })");
  CHECK_MESSAGE(outcome.out.starts_with("Never freed: 1390 bytes, in 9 of "), outcome.out,
                outcome.err);
}

TEST_CASE("leaks: Valgrind finds the same") {
  SKIP_IF(ptrace_obstacle());
  SKIP_IF(obstacle_unless("valgrind --version"));
  const Stage stage;
  for (const std::string_view command : {"ls -l /usr/share/doc/dpkg", "sort -n /etc/os-release"}) {
    const Outcome own = stage.run_unprivileged(fmt::format(
        R"(dtq -s leaks runtime=1 -c '{}' | awk '/^Never freed/ {{ print $3, $6 }}')", command));
    const Outcome peer = stage.run_unprivileged(fmt::format(
        R"(valgrind --run-libc-freeres=no {} 2>&1 | tr -d , |
           awk '/in use at exit/ {{ print $6, $9 }}')",
        command));
    CHECK(!own.out.empty());
    CHECK(own.out == peer.out);
  }
}

}  // namespace
}  // namespace dtq::test
