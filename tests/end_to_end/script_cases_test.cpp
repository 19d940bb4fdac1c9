// Runs every `.d` file under tests/cases/, in its own folder, and compares what it prints with the
// comment lines that the file ends with. docs/contributing.md describes them.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <set>
#include <sstream>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace dtq::test {
namespace {

namespace fs = std::filesystem;

// One line of expected output. A `$` shows trailing spaces, which editors would strip, and a
// backslash that there is no newline.
std::string as_comments(std::string_view stream, std::string_view text) {
  std::string comments;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    const bool is_whole = line.size() < text.size();
    const bool ends_unseen =
        !line.empty() && std::string_view(" \t$\\").find(line.back()) != std::string_view::npos;
    comments += fmt::format("// {}:{}{}{}\n", stream, line.empty() ? "" : " ", line,
                            is_whole ? (ends_unseen ? "$" : "") : "\\$");
    text.remove_prefix(line.size() + (is_whole ? 1 : 0));
  }
  return comments;
}

struct ScriptCase {
  explicit ScriptCase(const fs::path& path) {
    std::istringstream lines(read_file(path));
    for (std::string line; std::getline(lines, line);) {
      const bool is_expectation = line.starts_with("// stdout:") ||
                                  line.starts_with("// stderr:") || line.starts_with("// status:");
      (is_expectation ? expected : script) += line + '\n';
      if (line.starts_with("// args: ")) {
        command = fmt::format("dtq -s {} {}", path.filename().string(), line.substr(9));
      } else if (line.starts_with("// run: ")) {
        command += line.substr(8) + '\n';
      }
    }
    command = command.empty() ? "dtq -q -s " + path.filename().string() : command;
  }

  std::string command;
  std::string script;
  std::string expected;
};

void check_case(const fs::path& path) {
  const ScriptCase test(path);
  const Outcome outcome = run(test.command, path.parent_path());
  const std::string actual =
      as_comments("stdout", outcome.out) + as_comments("stderr", outcome.err) +
      (outcome.status == 0 ? "" : fmt::format("// status: {}\n", outcome.status));
  if (is_updating() && actual != test.expected) {
    write_file(path, test.script + actual);
    return;
  }
  CHECK_MESSAGE(actual == test.expected, path.string());
}

TEST_CASE("script cases") {
  const fs::path root = source_path("tests/cases");
  std::set<fs::path> paths;
  for (const fs::directory_entry& topic : fs::directory_iterator(root)) {
    // Deeper folders hold what cases include or load.
    for (const fs::directory_entry& entry : fs::directory_iterator(topic)) {
      if (entry.path().extension() == ".d") {
        paths.insert(entry.path());
      }
    }
  }
  REQUIRE(!paths.empty());
  for (const fs::path& path : paths) {
    SUBCASE(path.lexically_relative(root).c_str()) {
      check_case(path);
    }
  }
}

}  // namespace
}  // namespace dtq::test
