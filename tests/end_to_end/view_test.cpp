// What `dtq view` does with files and processes. tests/browser/ has what the page shows.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/support/back_ends.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

constexpr std::string_view log = "ts_us,event,tid\n1,work_start,1\n3,work_end,1\n";

TEST_CASE("view: a page replaces a file only once it is made, and never an input") {
  const TemporaryFolder folder;
  folder.write("log", log);
  const std::string page = folder.write("page.html", std::string(1'000'000, '!'));

  CHECK(run("dtq view log -n 'BEGIN { oops( }' -o page.html", folder.path()).status == 1);
  CHECK(read_file(page).size() == 1'000'000);
  CHECK(run("dtq view missing -o new.html", folder.path()).status == 1);
  CHECK_FALSE(std::filesystem::exists(folder.path() / "new.html"));

  for (const char* command : {"view log", "view - <log", "dump --format chrome log"}) {
    CHECK(contains(run(fmt::format("dtq {} -o ./log", command), folder.path()).err, "being read"));
  }
  CHECK(read_file(folder.path() / "log") == log);

  CHECK(run("dtq view log -o page.html", folder.path()).status == 0);
  CHECK(read_file(page).starts_with("<!doctype html>"));
  CHECK(contains(read_file(page), "Permission is hereby granted"));
  CHECK(run("dtq view log -o -", folder.path()).out == read_file(page));
}

TEST_CASE("view: a script gets its parameters and gives its status, also from a named pipe") {
  const TemporaryFolder folder;
  folder.write("log", log);
  folder.write("few.d",
               "#pragma D parameter most 9 \"Events allowed\"\n"
               "event::: { assert(++seen <= $most); }\n");
  const Outcome outcome =
      run("mkfifo pipe; cat log >pipe & dtq view pipe -s few.d most=1 -o page.html", folder.path());
  CHECK(outcome.status == 3);
  CHECK(read_file(folder.path() / "page.html").ends_with("</html>\n"));
  CHECK(run("dtq view log -s few.d -o page.html", folder.path()).status == 0);
}

TEST_CASE("view: a command is traced once, for both the script and the pictures") {
  SKIP_IF(ptrace_obstacle());
  const Stage stage;
  const Outcome outcome = stage.run_unprivileged(
      "dtq view -c 'sh -c \"echo ran\"' -o page.html "
      "-n 'syscall::write:entry { bytes = arg2; } END { exit(bytes); }'");
  CHECK(outcome.out == "ran\n");
  CHECK(outcome.status == 4);
  CHECK(read_file(stage.path() / "page.html").ends_with("</html>\n"));

  const Outcome mistake = stage.run_unprivileged("dtq view -c 'echo ran' -n 'BEGIN { x( }' -o -");
  CHECK(mistake.status == 1);
  CHECK_FALSE(contains(mistake.err, "ran"));
}

// Whether dtq keeps pace with a long burst is a matter of speed, which tests/bench/view.sh
// measures.
TEST_CASE("view: a command's page has its name, and loses none of a short burst with stacks") {
  SKIP_IF(bpf_obstacle());
  const Outcome outcome =
      Stage({"io_threads"}).run("dtq view --samples 997 --stacks -- ./io_threads 20 .");
  CHECK_MESSAGE(!contains(outcome.err, " lost"), outcome.err);
  CHECK(outcome.err.ends_with("dtq: the page is in io_threads.html\n"));
}

TEST_CASE("view: intervals that are opened without end take bounded memory, with a warning") {
  std::string endless = "ts_us,event,tid\n";
  for (int i = 0; i < 2'500; ++i) {
    endless += fmt::format("{},work_start,1\n", i);
  }
  const TemporaryFolder folder;
  folder.write("log", endless + "3000,work_end,1\n");
  const Outcome outcome = run("dtq dump --format chrome log | grep -c unfinished", folder.path());
  CHECK(outcome.out == "2499\n");
  CHECK(contains(outcome.err, "the oldest 1000 count as unfinished"));
}

}  // namespace
}  // namespace dtq::test
