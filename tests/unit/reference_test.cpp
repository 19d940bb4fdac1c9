// The reference pages are generated from the descriptor tables. DTQ_UPDATE=1 rewrites them.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "runtime/abi/options.h"
#include "stdlib/builtins.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace dtq::test {
namespace {

std::string function_reference() {
  std::string page =
      "# Functions\n\n"
      "<!-- Generated from the tables in stdlib/. To update: DTQ_UPDATE=1 ./dev test -->\n\n"
      "A function runs where it is called. An *action* waits until its clause has ended, and is\n"
      "dropped if the clause faults. An *aggregating* function is assigned to an aggregation:\n"
      "`@name[keys] = count();`. Parameters in brackets are optional.\n";
  for (const BuiltinTopic& topic : builtin_topics()) {
    page +=
        fmt::format("\n## {}\n\n| Function | Kind | What it does |\n|---|---|---|\n", topic.title);
    for (const Builtin& builtin : topic.builtins) {
      std::string kind = builtin.aggregates ? "aggregating" : "";
      kind += builtin.perform != nullptr ? "action" : "";
      kind += builtin.effect == Effect::destructive ? "; needs `-w`" : "";
      kind += builtin.effect == Effect::controls_process ? "; needs `-w`; not on a recording" : "";
      if (!builtin.doc.empty()) {
        page += fmt::format("| `{}` | {} | {} |\n", prototype_of(builtin), kind, builtin.doc);
      }
    }
  }
  return page;
}

std::string default_of(const OptionDescriptor& option) {
  const Options defaults;
  if (const auto* number = std::get_if<OptionDescriptor::Number>(&option.target)) {
    std::uint64_t value = defaults.*number->member;
    std::size_t unit = 0;
    for (; value != 0 && value % 1024 == 0; value /= 1024) {
      ++unit;
    }
    return fmt::format("{}{}", value, std::array{"", "k", "m", "g"}.at(unit));
  }
  if (const auto* text = std::get_if<std::string Options::*>(&option.target)) {
    return defaults.**text;
  }
  return std::holds_alternative<bool Options::*>(option.target) ? "off" : "";
}

std::string option_reference() {
  std::string rows;
  std::string refused;
  std::vector<std::string_view> ignored;
  for (const OptionDescriptor& option : option_descriptors()) {
    if (std::holds_alternative<OptionDescriptor::Ignored>(option.target)) {
      ignored.push_back(option.name);
    } else if (std::holds_alternative<OptionDescriptor::Refused>(option.target)) {
      refused += fmt::format("| `{}` | {} |\n", option.name, option.doc);
    } else {
      rows += fmt::format("| `{}` | {} | {} | {} |\n", option.name, default_of(option),
                          option.is_dynamic ? "yes" : "", option.doc);
    }
  }
  return fmt::format(
      "# Options\n\n"
      "<!-- Generated from runtime/abi/options.cpp. To update: DTQ_UPDATE=1 ./dev test -->\n\n"
      "Set an option with `-x NAME[=VALUE]` or `#pragma D option NAME[=VALUE]`; the command line\n"
      "wins. A size may end in `k`, `m`, `g` or `t`. The options for the preprocessor and for\n"
      "libraries work only on the command line, since they apply before a script is read.\n\n"
      "| Option | Default | `setopt()` | What it does |\n|---|---|---|---|\n{}\n"
      "## Accepted and ignored\n\n"
      "These tune machinery that dtq does not have. It has no buffers to overflow or to switch, "
      "so\n"
      "output is complete and in order whatever they say, and `statesize` stands in for `aggsize`\n"
      "and `dynvarsize`.\n\n`{}`\n\n"
      "## Refused\n\nIgnoring these would change the answer.\n\n| Option | Instead "
      "|\n|---|---|\n{}",
      rows, fmt::join(ignored, "`, `"), refused);
}

void check_page(const std::string& name, const std::string& generated) {
  const std::filesystem::path path = std::filesystem::path(DTQ_SOURCE_DIR) / "docs" / name;
  if (is_updating()) {
    write_file(path, generated);
  }
  CHECK_MESSAGE(read_file(path) == generated, "run: DTQ_UPDATE=1 ./dev test");
}

TEST_CASE("docs: the function reference is up to date") {
  check_page("functions.md", function_reference());
}

TEST_CASE("docs: the option reference is up to date") {
  check_page("options.md", option_reference());
}

}  // namespace
}  // namespace dtq::test
