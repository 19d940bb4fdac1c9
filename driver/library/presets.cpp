#include "driver/library/presets.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "compiler/parameters.h"

namespace dtq {
namespace {

std::vector<std::string> presets_of(std::string_view script, std::string_view use) {
  const std::string opening = fmt::format("\n * For {}:", use);
  const std::size_t place = script.find(opening);
  if (place == std::string_view::npos) {
    return {};
  }
  script.remove_prefix(place + opening.size());
  std::istringstream line{std::string(script.substr(0, script.find('\n')))};
  std::vector<std::string> words;
  for (std::string word; line >> word;) {
    if (!assigned_name(word)) {
      return {};  // it is an ordinary sentence
    }
    words.push_back(word);
  }
  return words;
}

}  // namespace

void add_presets(CompileRequest& request, std::string_view use) {
  std::vector<std::string>& arguments = request.macro_arguments;
  // An argument without a name would then go to another parameter.
  if (std::ranges::count(arguments, std::optional<std::string_view>(), assigned_name) > 0) {
    return;
  }
  for (const ScriptText& script : request.scripts) {
    for (const std::string& preset : presets_of(script.text, use)) {
      if (std::ranges::count(arguments, assigned_name(preset), assigned_name) == 0) {
        arguments.push_back(preset);
      }
    }
  }
}

}  // namespace dtq
