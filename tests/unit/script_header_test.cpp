#include "driver/cli/script_header.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <ranges>

#include "driver/cli/command_line.h"
#include "runtime/trace/live/command.h"
#include "stdlib/bundled.h"

namespace dtq::test {
namespace {

// The arguments of the example's dtq, which may be part of a pipeline.
std::vector<std::string> arguments_of(const std::string& example) {
  const std::vector<std::string> words = live::split_command(example);
  const auto program = std::ranges::find(words, "dtq");
  REQUIRE(program != words.end());
  const auto is_operator = [](const std::string& word) {
    return word == "|" || word == "&&" || word.starts_with('>');
  };
  return {program + 1, std::find_if(program, words.end(), is_operator)};
}

void check_example(const ScriptHeader& header, const std::string& example) {
  CAPTURE(example);
  const std::vector<std::string> arguments = arguments_of(example);
  CHECK_NOTHROW(parse_command_line(arguments));
  const std::vector<std::string> choice = {"-s", header.name};
  CHECK_FALSE(std::ranges::search(arguments, choice).empty());
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const std::optional<std::string_view> name = assigned_name(arguments[i]);
    if (name && !arguments[i - 1].starts_with('-')) {
      const auto parameter =
          std::ranges::find(header.parameters, *name, &ParameterDeclaration::name);
      REQUIRE(parameter != header.parameters.end());
      CHECK_NOTHROW(parameter_value(*parameter, arguments[i].substr(name->size() + 1)));
    }
  }
}

std::size_t longest_line(std::string_view text) {
  std::size_t longest = 0;
  for (const auto line : std::views::split(text, '\n')) {
    longest = std::max(longest, line.size());
  }
  return longest;
}

TEST_CASE("script headers: each bundled script has one, with an example that parses") {
  REQUIRE_FALSE(bundled_scripts().empty());
  for (const BundledFile& script : bundled_scripts()) {
    CAPTURE(script.name);
    const ScriptHeader header = read_script_header(script.text);
    CHECK(header.name == script.name);
    CHECK(header.purpose.size() <= 70);
    CHECK_FALSE(header.description.empty());
    CHECK(longest_line(header.description) <= 100);
    for (const ParameterDeclaration& parameter : header.parameters) {
      CHECK_MESSAGE(!parameter.doc.empty(), parameter.name);
    }
    CHECK_FALSE(header.examples.empty());
    for (const std::string& example : header.examples) {
      check_example(header, example);
    }
  }
}

TEST_CASE("script headers: what is no header is refused") {
  for (const char* script : {"", "BEGIN {}", "#!", "/*\n */\n", "/*\n\n */\n", "/*\n * name\n */\n",
                             "/*\n * name: no full stop\n */\n",
                             "/*\n * name: purpose.\n no star\n */\n", "/*\n * name: purpose.\n"}) {
    CAPTURE(std::string(script));
    CHECK_THROWS_AS(read_script_header(script), Error);
  }
}

}  // namespace
}  // namespace dtq::test
