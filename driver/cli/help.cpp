#include "driver/cli/help.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace dtq {
namespace {

// A term, and beside it a text that is broken into lines.
std::string definition(std::string_view term, std::string_view doc, std::size_t margin) {
  constexpr std::size_t width = 88;
  std::string text;
  std::string line = fmt::format("  {} ", term);
  const auto end_line = [&] {
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    line.clear();
  };
  if (line.size() > margin) {
    end_line();
  }
  for (const auto part : std::views::split(doc, ' ')) {
    const std::string word(part.begin(), part.end());
    if (line.size() + word.size() >= width) {
      end_line();
    }
    line.resize(std::max(line.size(), margin), ' ');
    line += ' ' + word;
  }
  end_line();
  return text;
}

std::string other_commands() {
  std::string text = "\nCommands, each with its own --help\n";
  for (const SubcommandEntry& entry : subcommands()) {
    text += entry.name.empty() ? "" : definition(command_name(entry), entry.summary, 15);
  }
  return text;
}

}  // namespace

std::string command_name(const SubcommandEntry& entry) {
  return fmt::format("dtq{}{}", entry.name.empty() || entry.name.starts_with('-') ? "" : " ",
                     entry.name);
}

std::span<const std::pair<std::string_view, std::string_view>> exit_statuses() {
  static constexpr auto statuses = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"0", "it ran to the end; a script can give another with exit(n)"},
      {"1", "the script does not compile, or the input cannot be read"},
      {"2", "the command line is wrong"},
      {"3", "an assertion or a comparison with a baseline failed"},
      {"4", "dtq check: the answer cannot be trusted"},
      {"5", "dtq check: the traced command failed"},
  });
  return statuses;
}

std::string help_text(CommandLine& line) {
  const SubcommandEntry& entry = line.entry;
  std::string text = fmt::format("{0}: {1}\n\nUsage: {0} {2}\n\n", command_name(entry),
                                 entry.summary, entry.usage);
  for (const std::string_view example : entry.examples) {
    text += fmt::format("  {}\n", example);
  }
  text += entry.name.empty() ? other_commands() : "";
  for (const FlagGroup& group : line.flags()) {
    text += fmt::format("\n{}\n", group.title);
    for (const Flag& flag : group.flags) {
      const std::string_view space = flag.value_name.empty() ? "" : " ";
      text +=
          definition(fmt::format("{}{}{}", flag.spelling, space, flag.value_name), flag.doc, 22);
    }
  }
  text += "\nExit status\n";
  for (const auto& [status, meaning] : exit_statuses()) {
    text += definition(status, meaning, 4);
  }
  return text;
}

}  // namespace dtq
