#include <fmt/core.h>
#include <re2/re2.h>

#include <filesystem>

#include "driver/cli/choices.h"
#include "runtime/abi/options.h"

namespace dtq {

FlagGroup ScriptChoice::naming_flags() {
  using enum Script::Form;
  const auto adds = [this](Script::Form form) {
    return [this, form](const std::string& value) {
      list.push_back({.text = value, .name = "<command line>", .form = form});
    };
  };
  return {"Scripts",
          {{"-n", "TEXT", "a script's text", adds(text)},
           {"-s", "SCRIPT", "a file, or the name of a bundled script", adds(file)},
           {"-f", "TEXT", "as -n, but descriptions end with the function", adds(function)},
           {"-m", "TEXT", "as -n, but descriptions end with the module", adds(module)},
           {"-P", "TEXT", "as -n, but descriptions are providers", adds(provider)},
           {"-i", "TEXT", "as -n, for probes' ids", adds(text)}}};
}

FlagGroup ScriptChoice::flags() {
  const auto sets_option = [this](const std::string& prefix) {
    return [this, prefix](const std::string& value) {
      Options checked;
      set_option(checked, prefix + value);
      options.push_back(prefix + value);
    };
  };
  FlagGroup group = naming_flags();
  group.flags.insert(
      group.flags.end(),
      {{"-x", "OPTION", "set NAME or NAME=VALUE, as `#pragma D option` does", sets_option("")},
       {"-q", "", "print only what the script prints", sets_option("quiet")},
       {"-F", "", "indent by entry and return", sets_option("flowindent")},
       {"--redraw", "", "on a terminal, show only what the last tick printed, as top does",
        sets_option("redraw")},
       {"-Z", "", "allow descriptions that match no probe", sets_option("zdefs")},
       {"-w", "", "allow system(), freopen(), raise() and stop()", sets_option("destructive")},
       {"-C", "", "run the C preprocessor", sets_option("cpp")},
       {"-D", "NAME", "define NAME or NAME=VALUE for the preprocessor", sets_option("define=")},
       {"-U", "NAME", "undefine it", sets_option("undef=")},
       {"-I", "FOLDER", "where the preprocessor finds headers", sets_option("incdir=")},
       {"-L", "FOLDER", "load the .d libraries in a folder", sets_option("libdir=")},
       {"-b", "SIZE", "the size of the kernel's buffer", sets_option("bufsize=")},
       {"-j, --jobs", "N", "threads for a recording; by default one for each processor",
        sets_option("jobs=")},
       {"--target", "PID", "the value of $target, in place of the command's process",
        [this](const std::string& value) { target = parse_pid("--target", value); }}});
  return group;
}

void ScriptChoice::require_script(std::string_view example) const {
  if (list.empty()) {
    throw UsageError(
        fmt::format("no script was given: use -n 'TEXT' or -s FILE, as in `{}`", example));
  }
}

bool ScriptChoice::lacks_arguments() const {
  // Strings and comments are matched only to be passed over.
  const RE2 token(
      R"("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|(?s:/\*.*?\*/)|//.*|\$(\d+)|(defaultargs))",
      RE2::Latin1);
  bool lacks_any = false;
  bool has_defaults = std::ranges::count(options, "defaultargs") != 0;
  for (const Script& script : list) {
    const bool is_file = script.form == Script::Form::file;
    // A pipe cannot be read twice, and no bundled script has a $N.
    std::error_code ignored;
    const bool is_readable = is_file && std::filesystem::is_regular_file(script.text, ignored);
    const std::string text = is_readable ? Script::load(script.text).text
                             : is_file   ? ""
                                         : script.text;
    re2::StringPiece rest = text;
    for (std::string number, option; RE2::FindAndConsume(&rest, token, &number, &option);) {
      lacks_any |= std::strtoull(number.c_str(), nullptr, 10) > arguments.size();
      has_defaults |= !option.empty();
    }
  }
  return lacks_any && !has_defaults;
}

}  // namespace dtq
