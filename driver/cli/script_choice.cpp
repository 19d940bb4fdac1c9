#include "driver/cli/script_choice.h"

#include <fmt/core.h>

#include <algorithm>

#include "driver/session/session.h"
#include "runtime/base/output/whole_file.h"

namespace dtq {

FlagGroup ScriptChoice::naming_flags() {
  const auto adds = [this](std::optional<LastPart> last_part) {
    return [this, last_part](const std::string& value) { scripts.push_back({value, last_part}); };
  };
  return {
      "Scripts",
      {{"-n", "TEXT", "a script's text", adds(LastPart::name)},
       {"-s", "SCRIPT", "a file, or the name of a bundled script", adds(std::nullopt)},
       {"-f", "TEXT", "as -n, but descriptions end with the function", adds(LastPart::function)},
       {"-m", "TEXT", "as -n, but descriptions end with the module", adds(LastPart::module)},
       {"-P", "TEXT", "as -n, but descriptions are providers", adds(LastPart::provider)},
       {"-i", "TEXT", "as -n, for probes' ids", adds(LastPart::name)}}};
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
  if (scripts.empty()) {
    throw UsageError(
        fmt::format("no script was given: use -n 'TEXT' or -s FILE, as in `{}`", example));
  }
}

void ScriptChoice::validate() const {
  if (scripts.empty() && !macro_arguments.empty()) {
    throw UsageError(fmt::format(
        "`{}` belongs to no flag; a trace is read with -r, and a command is run with -c 'COMMAND'",
        macro_arguments[0]));
  }
  if (std::ranges::count(scripts, "-", &Script::argument) > 1) {
    throw UsageError("standard input can be read only once");
  }
}

bool ScriptChoice::reads_standard_input() const {
  return std::ranges::count(scripts, "-", &Script::argument) > 0;
}

void ScriptChoice::protect(std::vector<std::string> traces, const std::string& output) const {
  for (const Script& script : scripts) {
    if (!script.last_part) {
      traces.push_back(script.argument);
    }
  }
  for (const std::string& option : options) {
    if ((option.starts_with("libdir=") && output.ends_with(".d")) ||
        (option.starts_with("incdir=") && output.ends_with(".h"))) {
      traces.push_back(option.substr(option.find('=') + 1));
    } else if (option == "cpp" && output.ends_with(".h")) {
      traces.push_back(output);  // the script may include any header
    }
  }
  refuse_to_overwrite(traces, output);
}

CompileRequest ScriptChoice::request() const {
  CompileRequest request = {
      .macro_arguments = macro_arguments, .target = target, .options = options};
  for (const Script& script : scripts) {
    request.scripts.push_back(script.last_part
                                  ? ScriptText{"<command line>", script.argument, *script.last_part}
                                  : find_script(script.argument));
  }
  return request;
}

}  // namespace dtq
