#include <dtq/dtq.h>
#include <fmt/core.h>

#include <optional>

#include "driver/cli/script_header.h"
#include "driver/cli/subcommand.h"

namespace dtq {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string list_scripts() {
  Rows rows;
  for (const ScriptHeader& header : bundled_script_headers()) {
    rows.push_back({header.name, header.purpose});
  }
  return aligned(rows);
}

std::string describe_script(const ScriptHeader& header) {
  std::string text = fmt::format("{}: {}.\n\n{}", header.name, header.purpose, header.description);
  Rows parameters;
  for (const ParameterDeclaration& parameter : header.parameters) {
    parameters.push_back({default_assignment(parameter), parameter.doc});
  }
  if (!parameters.empty()) {
    text += "\nParameters, with their defaults:\n" + aligned(parameters, "  ");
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

  int run(Console& /*console*/) override {
    print(name_ ? text_of(Script::load(*name_)) : list_scripts());
    return 0;
  }

 private:
  std::string text_of(const Script& script) const {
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
