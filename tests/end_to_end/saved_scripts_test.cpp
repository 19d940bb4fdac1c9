// Scripts as editors, Windows and web pages leave them.
#include <doctest/doctest.h>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace dtq::test {
namespace {

constexpr std::string_view clean = R"(#!/usr/bin/dtq -s
#pragma D option quiet
BEGIN
{
  self->n = 7 - 2; /* five */
  printf("%d is %c\n", self->n, 'V');
  exit(0);
}
)";

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result(text);
  for (std::size_t at = result.find(from); at != std::string::npos;
       at = result.find(from, at + to.size())) {
    result.replace(at, from.size(), to);
  }
  return result;
}

std::string utf16(std::string_view ascii, bool is_big_endian) {
  std::string bytes;
  for (const char c : ascii) {
    bytes += is_big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  }
  return bytes;
}

Outcome run_saved(std::string_view bytes, const std::string& flags = "") {
  const TemporaryFolder folder;
  folder.write("saved.d", bytes);
  return run("dtq -s saved.d " + flags, folder.path());
}

TEST_CASE("saved scripts: encodings and line ends make no difference") {
  const std::string windows = replaced(clean, "\n", "\r\n");
  for (const std::string& bytes :
       {std::string(clean), windows, replaced(clean, "\n", "\r"), "\xef\xbb\xbf" + windows,
        "\xff\xfe" + utf16(windows, false), "\xfe\xff" + utf16(windows, true),
        std::string(clean.substr(0, clean.size() - 1)),
        replaced(clean, "/* five */", "// it's five")}) {
    CAPTURE(bytes);
    for (const char* flags : {"", "-C"}) {
      const Outcome outcome = run_saved(bytes, flags);
      CHECK(outcome.out == "5 is V\n\n");
      CHECK(outcome.err == "");
    }
  }
}

TEST_CASE("saved scripts: a web page's punctuation is undone, with a warning") {
  for (const std::string& bytes : {replaced(clean, " ", "\u00a0"), replaced(clean, "-", "\u2013"),
                                   replaced(clean, "'V'", "\u2018V\u2019"),
                                   replaced(replaced(clean, "(\"", "(\u201c"), "\",", "\u201d,"),
                                   replaced(clean, "\",", "\u201d,")}) {
    CAPTURE(bytes);
    const Outcome outcome = run_saved(bytes);
    CHECK(outcome.out == "5 is V\n\n");
    CHECK(outcome.err.find("typographic character") != std::string::npos);
  }
}

TEST_CASE("saved scripts: punctuation that the author put in a string or a comment stays") {
  const Outcome outcome = run_saved(
      replaced(replaced(clean, " is ", "\u00a0\u2013 \u201cis\u201d "), "five", "it\u2019s five"));
  CHECK(outcome.out == "5\u00a0\u2013 \u201cis\u201d V\n\n");
  CHECK(outcome.err == "");
}

TEST_CASE("saved scripts: one that was run together with its #! line still runs") {
  const Outcome outcome =
      run_saved(replaced(replaced(clean, "#pragma D option quiet", ""), "\n", " "), "-q");
  CHECK(outcome.out == "5 is V\n\n");
  CHECK(outcome.err.find("goes on in its `#!` line") != std::string::npos);
}

TEST_CASE("saved scripts: an error's line and column are those of the saved file") {
  const Outcome outcome =
      run_saved("\xff\xfe" + utf16(replaced(replaced(clean, "exit", "exot"), "\n", "\r\n"), false));
  CHECK(outcome.err.starts_with("saved.d:7:3: error: there is no function `exot`"));
  CHECK(outcome.status == 1);
}

TEST_CASE("saved scripts: a #! line makes a script a command") {
  const TemporaryFolder folder;
  folder.write("body", "BEGIN { trace($1 + 1); exit(0); }\n");
  const Outcome outcome =
      run(R"sh(echo "#!$(command -v dtq) -q -s" | cat - body >add; chmod +x add; ./add 41)sh",
          folder.path());
  CHECK(outcome.out == "42\n");
}

}  // namespace
}  // namespace dtq::test
