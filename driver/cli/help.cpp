#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "driver/cli/command_line.h"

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
  for (int status = 0; const std::string_view meaning : exit_statuses) {
    text += definition(std::to_string(status++), meaning, 4);
  }
  return text;
}

}  // namespace dtq
