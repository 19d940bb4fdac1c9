// The engine's short cuts: text that is lent, results that are remembered, and samples that wait.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/support/run_script.h"

namespace dtq::test {
namespace {

// Row N has `n`, which is N, and two texts that no other row has.
std::string numbered_rows(int count) {
  std::string table = "n,path,other\n";
  for (int n = 0; n < count; ++n) {
    table += fmt::format("{0},/folder/file{0},/folder/file{1}\n", n, n - (n % 2));
  }
  return table;
}

std::string answer(const std::string& script, int rows) {
  return run_script(script, numbered_rows(rows)).output;
}

TEST_CASE("lent text: each use sees its own, and what is kept outlasts the event") {
  CHECK(
      answer(R"(
      string last;
      event::: { printf("%s %s %d %d|", basename(args->path), strjoin(args->other, args->path),
                        args->path == args->other, last == args->other); }
      event::: { last = strjoin("/folder/", basename(args->path)); }
      END { printf("%s", last); })",
             2) ==
      "file0 /folder/file0/folder/file0 1 0|file1 /folder/file0/folder/file1 0 1|/folder/file1\n");
}

TEST_CASE("lent text: a speculation and a loop print what they were given") {
  CHECK(answer(R"(
      BEGIN { held = speculation(); }
      event::: { speculate(held); printf("%s ", basename(args->path)); }
      END { commit(held); })",
               3) == "file0 file1 file2 \n");
  CHECK(answer(R"(
      BEGIN { @starts[8] = sum(1); @starts[12] = sum(2); }
      event::: { for (this->at : @starts) { printf("%s ", substr(args->path, this->at)); } }
      END { trunc(@starts); })",
               2) == "file0 0 file1 1 \n");
}

TEST_CASE("remembered results: they stay right while strings come and go") {
  CHECK(answer(R"(
      event::: { this->path = args->path; }
      event::: { @[strjoin(this->path, lltostr(args->n % 7)) ==
                   strjoin(args->path, lltostr(args->n % 7)),
                   strlen(this->path) == strlen(args->path)] = count(); }
      END { printa("%d %d %@d", @); })",
               400'000) == "1 1 400000\n");
}

TEST_CASE("large aggregations: every sample is there whenever the script looks") {
  CHECK(answer(R"(
      event::: { @sum[args->n % 100000] = sum(args->n); @least[args->n % 100000] = min(-args->n); }
      event::: /args->n == 250002/ { trunc(@sum, 2); printa("%d:%@d ", @sum); }
      END { trunc(@sum, 1); trunc(@least, -1); printa("%d:%@d ", @sum); printa("%d:%@d", @least); })",
               300'001) == "50001:450003 50002:450006 50002:450006 0:-300000\n");
}

}  // namespace
}  // namespace dtq::test
