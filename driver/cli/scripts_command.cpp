#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "driver/cli/console_session.h"
#include "driver/cli/subcommand.h"
#include "driver/inspect/script_header.h"

namespace dtq {
namespace {

using Rows = std::vector<std::pair<std::string, std::string>>;

std::string in_two_columns(const Rows& rows, std::string_view margin) {
  std::size_t width = 0;
  for (const auto& row : rows) {
    width = std::max(width, row.first.size());
  }
  std::string text;
  for (const auto& [left, right] : rows) {
    text += fmt::format("{}{:{}}  {}\n", margin, left, width, right);
  }
  return text;
}

std::string list_scripts() {
  Rows rows;
  for (const ScriptHeader& header : bundled_script_headers()) {
    rows.emplace_back(header.name, header.purpose);
  }
  return in_two_columns(rows, "");
}

std::string describe_script(const ScriptHeader& header) {
  std::string text = fmt::format("{}: {}.\n\n{}", header.name, header.purpose, header.description);
  Rows parameters;
  for (const ParameterDeclaration& parameter : header.parameters) {
    parameters.emplace_back(default_assignment(parameter), parameter.doc);
  }
  if (!parameters.empty()) {
    text += "\nParameters, with their defaults:\n" + in_two_columns(parameters, "  ");
  }
  if (!header.examples.empty()) {
    text += header.examples.size() > 1 ? "\nExamples:\n" : "\nExample:\n";
  }
  for (const std::string& example : header.examples) {
    text += fmt::format("  {}\n", example);
  }
  return text + "\nSource:\n\n" + header.source;
}

class ScriptsCommand final : public Subcommand {
 public:
  std::vector<FlagGroup> flags() override {
    return {
        {"Output",
         {{"--source", "", "print only the script's file, to copy and change", sets(is_raw_)}}}};
  }

  void add_word(const std::string& word) override {
    if (name_) {
      throw UsageError(fmt::format(
          "`dtq scripts` takes one name; to run a script, write `dtq -s {} ...`", *name_));
    }
    name_ = word;
  }

  void validate() const override {
    if (is_raw_ && !name_) {
      throw UsageError("--source needs a script's name, as in `dtq scripts --source opensnoop`");
    }
  }

  int run(Console& console) override {
    print("", console, name_ ? text_of(find_script(*name_)) : list_scripts());
    return 0;
  }

 private:
  std::string text_of(const ScriptText& script) const {
    try {
      return is_raw_ ? script.text : describe_script(read_script_header(script.text));
    } catch (const Error& error) {
      throw Error(fmt::format("{} has no header to show: {}", script.name, error.what()));
    }
  }

  std::optional<std::string> name_;
  bool is_raw_ = false;
};

}  // namespace

SubcommandEntry scripts_command() {
  return {"scripts",
          "[NAME]",
          "list the bundled scripts, or show one's purpose, parameters and source",
          {"dtq scripts", "dtq scripts opensnoop"},
          make_subcommand<ScriptsCommand>};
}

}  // namespace dtq
