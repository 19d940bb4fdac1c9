// The reference pages are generated from the descriptor tables. DTQ_UPDATE=1 rewrites them.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <regex>
#include <set>

#include "driver/cli/command_line.h"
#include "driver/cli/script_header.h"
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
    if (value < number->least) {
      return "";
    }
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
      "and `dynvarsize`. Setting one gives a warning.\n\n`{}`\n\n"
      "## Refused\n\nIgnoring these would change the answer.\n\n| Option | Instead "
      "|\n|---|---|\n{}",
      rows, fmt::join(ignored, "`, `"), refused);
}

// A bar would end the cell, and an angle bracket or a star could be taken for markup.
std::string as_markdown(std::string_view text) {
  std::string escaped;
  bool is_code = false;
  for (const char next : text) {
    is_code = is_code != (next == '`');
    escaped += !is_code && (next == '|' || next == '<' || next == '*') ? "\\" : "";
    escaped += next;
  }
  return escaped;
}

// A flag that an earlier command has described is only named.
std::string flag_table(const SubcommandEntry& entry, std::set<std::string>& described) {
  std::string rows;
  std::vector<std::string> repeated;
  for (const FlagGroup& group : CommandLine{entry, entry.make()}.flags()) {
    for (const Flag& flag : group.flags) {
      const std::string value = std::regex_replace(flag.value_name, std::regex("\\|"), "\\|");
      if (described.insert(flag.spelling + value + flag.doc).second) {
        rows += fmt::format("| `{}{}{}` | {} |\n", flag.spelling, value.empty() ? "" : " ", value,
                            as_markdown(flag.doc));
      } else {
        repeated.push_back(flag.spelling.substr(0, flag.spelling.find(',')));
      }
    }
  }
  return (rows.empty() ? "" : "\n| Flag | Meaning |\n|---|---|\n" + rows) +
         (repeated.empty()
              ? ""
              : fmt::format("\nIt takes these as above: `{}`.\n", fmt::join(repeated, "`, `")));
}

std::string command_reference() {
  std::string page =
      "# The command line\n\n"
      "<!-- Generated from the flags in driver/cli/. To update: DTQ_UPDATE=1 ./dev test -->\n\n"
      "Each command shows the same with `--help`.\n";
  std::set<std::string> described;
  for (const SubcommandEntry& entry : subcommands()) {
    page += fmt::format("\n## {0}\n\n`{0} {1}`\n\nUse it to {2}.\n\n```sh\n{3}\n```\n",
                        command_name(entry), entry.usage, as_markdown(entry.summary),
                        fmt::join(entry.examples, "\n"));
    page += flag_table(entry, described);
  }
  page += "\n## Exit status\n\n| Status | Meaning |\n|---|---|\n";
  for (int status = 0; const std::string_view meaning : exit_statuses) {
    page += fmt::format("| {} | {} |\n", status++, meaning);
  }
  return page;
}

std::string tables_of(const ScriptHeader& script) {
  const std::regex row(R"re(\brow\("(\w+)")re");
  std::set<std::string> names;
  for (std::sregex_iterator next(script.source.begin(), script.source.end(), row), end; next != end;
       ++next) {
    names.insert((*next)[1]);
  }
  return names.empty() ? "" : fmt::format("\nTables: `{}`.\n", fmt::join(names, "`, `"));
}

std::string script_section(const ScriptHeader& script) {
  std::string section =
      fmt::format("\n## {}\n\n{}\n```sh\n{}\n```\n", script.name, as_markdown(script.description),
                  fmt::join(script.examples, "\n"));
  section += script.parameters.empty() ? "" : "\n| Default | Sets |\n|---|---|\n";
  for (const ParameterDeclaration& parameter : script.parameters) {
    section +=
        fmt::format("| `{}` | {} |\n", default_assignment(parameter), as_markdown(parameter.doc));
  }
  return section + tables_of(script);
}

std::string script_reference() {
  std::string rows;
  std::string sections;
  for (const ScriptHeader& script : bundled_script_headers()) {
    rows += fmt::format("| [`{0}`](#{0}) | {1} |\n", script.name, as_markdown(script.purpose));
    sections += script_section(script);
  }
  return "# Bundled scripts\n\n"
         "<!-- Generated from the headers in scripts/. To update: DTQ_UPDATE=1 ./dev test -->\n\n"
         "Run one with `dtq -s NAME`, and `-c COMMAND`, `-p PID` or `-r TRACE`. Set its "
         "parameters\n"
         "with `NAME=VALUE`. On a trace that lacks its events, a script is refused, with advice "
         "on\n"
         "how to record them. Start with `summary`, or with the [guide](slow-program.md).\n\n"
         "| Command | Prints |\n|---|---|\n"
         "| `dtq scripts` | The list below |\n"
         "| `dtq scripts NAME` | A script's purpose, parameters, example and source |\n"
         "| `dtq scripts --source NAME` | Its file, to copy and change |\n\n"
         "| Script | Shows or checks |\n|---|---|\n" +
         rows + sections;
}

void check_page(const std::string& name, const std::string& generated) {
  const std::filesystem::path path = source_path("docs/" + std::string(name));
  if (is_updating()) {
    write_file(path, generated);
  }
  CHECK_MESSAGE(read_file(path) == generated, "run: DTQ_UPDATE=1 ./dev test");
}

TEST_CASE("docs: the function reference is up to date") {
  check_page("functions.md", function_reference());
}

TEST_CASE("docs: the list of scripts is up to date") {
  check_page("scripts.md", script_reference());
}

TEST_CASE("docs: the page of the command line is up to date") {
  check_page("command-line.md", command_reference());
}

// As GitHub names them.
std::set<std::string> anchors_of(const std::string& page) {
  const std::regex heading("(?:^|\n)#+ ([^\n]+)");
  std::set<std::string> anchors;
  for (std::sregex_iterator next(page.begin(), page.end(), heading), end; next != end; ++next) {
    std::string anchor = std::regex_replace((*next)[1].str(), std::regex("[^\\w -]"), "");
    std::ranges::transform(anchor, anchor.begin(),
                           [](char c) { return c == ' ' ? '-' : std::tolower(c); });
    anchors.insert(anchor);
  }
  return anchors;
}

TEST_CASE("docs: every link leads somewhere") {
  std::vector<std::filesystem::path> pages = {source_path("README.md"),
                                              source_path("CHANGELOG.md")};
  for (const auto& entry : std::filesystem::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md") {
      pages.push_back(entry.path());
    }
  }
  const std::regex link(R"(\]\(([\w./-]*)(?:#([\w-]+))?\))");
  for (const std::filesystem::path& page : pages) {
    const std::string text = read_file(page);
    for (std::sregex_iterator next(text.begin(), text.end(), link), end; next != end; ++next) {
      const std::filesystem::path target =
          next->length(1) == 0 ? page : page.parent_path() / next->str(1);
      const bool leads_there =
          exists(target) &&
          (next->length(2) == 0 || anchors_of(read_file(target)).contains(next->str(2)));
      CHECK_MESSAGE(leads_there, page.filename().string(), ": ", next->str());
    }
  }
}

TEST_CASE("docs: the option reference is up to date") {
  check_page("options.md", option_reference());
}

}  // namespace
}  // namespace dtq::test
