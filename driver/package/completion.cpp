#include <fmt/format.h>

#include <algorithm>

#include "driver/package/manual.h"
#include "runtime/abi/options.h"
#include "runtime/base/output/output_file.h"
#include "stdlib/bundled.h"

namespace dtq {
namespace {

std::vector<std::string> spellings_of(const Flag& flag) {
  std::vector<std::string> spellings;
  if (flag.letter() != 0) {
    spellings.push_back({'-', flag.letter()});
  }
  if (!flag.name().empty()) {
    spellings.push_back("--" + flag.name());
  }
  return spellings;
}

std::vector<const Flag*> flags_of(const CommandPage& page) {
  std::vector<const Flag*> flags;
  for (const FlagGroup& group : page.groups) {
    for (const Flag& flag : group.flags) {
      flags.push_back(&flag);
    }
  }
  return flags;
}

std::string script_names() {
  std::string names;
  for (const BundledFile& script : bundled_scripts()) {
    append(names, "{}{}", names.empty() ? "" : " ", script.name);
  }
  return names;
}

// How to complete a flag's value.
struct Completer {
  std::string bash;
  std::string zsh;
};

Completer completer_for(const std::string& value_name) {
  std::string words;
  if (value_name.find('|') != std::string::npos) {
    words = value_name;
    std::ranges::replace(words, '|', ' ');
  } else if (value_name == "OPTION") {
    for (const OptionDescriptor& option : option_descriptors()) {
      words += option.doc.empty() ? "" : fmt::format("{} ", option.name);
    }
  }
  if (!words.empty()) {
    return {fmt::format("-W '{}'", words), fmt::format("({})", words)};
  }
  if (value_name == "SCRIPT") {
    return {R"(-f -W "$scripts")", "_dtq_scripts"};
  }
  if (value_name == "FILE" || value_name == "PATH" || value_name == "TRACE") {
    return {"-f", "_files"};
  }
  if (value_name == "FOLDER") {
    return {"-d", "_files -/"};
  }
  if (value_name == "COMMAND") {
    return {"-c", "_cmdstring"};
  }
  return {"", value_name == "PID" ? "_pids" : " "};
}

// Within single quotes, and within the brackets of a flag's description.
std::string zsh_text(std::string_view text) {
  std::string out;
  for (const char next : text) {
    out += std::string_view("[]:\\").find(next) != std::string_view::npos ? "\\" : "";
    out += next == '\'' ? std::string(R"('\'')") : std::string(1, next);
  }
  return out;
}

std::string_view pattern_of(const CommandPage& page) {
  return page.entry.name.empty() ? "*" : page.entry.name;
}

// The plain query's pattern matches anything, so it goes last.
std::vector<CommandPage> in_order_of_matching(std::vector<CommandPage> pages) {
  std::ranges::rotate(pages, pages.begin() + 1);
  return pages;
}

}  // namespace

std::string bash_completion(const std::vector<CommandPage>& pages) {
  std::string out = fmt::format(R"(# shellcheck shell=bash
_dtq() {{
  local word=$2 previous=$3 flags how=(-f) scripts='{}'
  case ${{COMP_WORDS[1]}} in
)",
                                script_names());
  std::vector<std::string_view> names;
  for (const CommandPage& page : in_order_of_matching(pages)) {
    std::vector<std::string> all;
    append(out, "    {})\n      case $previous in\n", pattern_of(page));
    for (const Flag* flag : flags_of(page)) {
      const std::vector<std::string> spellings = spellings_of(*flag);
      all.insert(all.end(), spellings.begin(), spellings.end());
      if (!flag->value_name.empty()) {
        append(out, "        {}) how=({}) ;;\n", fmt::join(spellings, " | "),
               completer_for(flag->value_name).bash);
      }
    }
    out += page.entry.name == "scripts" ? "        scripts) how=(-W \"$scripts\") ;;\n" : "";
    append(out, "      esac\n      flags='{}'\n      ;;\n", fmt::join(all, " "));
    names.push_back(page.entry.name);
  }
  append(out, R"(  esac
  if [[ $word == -* ]]; then
    how=(-W "$flags")
  elif ((COMP_CWORD == 1)); then
    how=(-W '{}')
  fi
  mapfile -t COMPREPLY < <(compgen "${{how[@]}}" -- "$word")
}}
complete -o filenames -F _dtq dtq
)",
         fmt::join(names, " "));
  return out;
}

std::string zsh_completion(const std::vector<CommandPage>& pages) {
  std::string out = fmt::format(R"(#compdef dtq

_dtq_scripts() {{
  _alternative 'scripts:bundled script:({})' 'files:script file:_files'
}}

local -a subcommands=(
)",
                                script_names());
  for (const CommandPage& page : std::span(pages).subspan(1)) {
    append(out, "  '{}:{}'\n", page.entry.name, zsh_text(page.entry.summary));
  }
  out += R"()
if ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then
  _describe command subcommands
  return
fi

case $words[2] in
)";
  for (const CommandPage& page : in_order_of_matching(pages)) {
    append(out, "  {})\n{}    _arguments -s -S \\\n", pattern_of(page),
           page.entry.name.empty() ? "" : "    shift words\n    ((CURRENT--))\n");
    for (const Flag* flag : flags_of(page)) {
      const std::string value = flag->value_name.empty()
                                    ? ""
                                    : fmt::format(":{}:{}", zsh_text(flag->value_name),
                                                  completer_for(flag->value_name).zsh);
      for (const std::string& spelling : spellings_of(*flag)) {
        append(out, "      '*{}[{}]{}' \\\n", spelling, zsh_text(flag->doc), value);
      }
    }
    append(out, "      '*:argument:{}'\n    ;;\n",
           page.entry.name == "scripts" ? "_dtq_scripts" : "_files");
  }
  return out + "esac\n";
}

}  // namespace dtq
