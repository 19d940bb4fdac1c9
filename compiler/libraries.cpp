#include "compiler/libraries.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/user_libraries.h"
#include "runtime/base/input/scanning.h"

namespace dtq {
namespace {

// A name that ends in `*` stands for all that begin with it.
bool mentions(std::string_view text, std::string_view name) {
  const bool is_prefix = name.ends_with('*');
  name.remove_suffix(is_prefix ? 1 : 0);
  for (std::size_t at = text.find(name); at != std::string_view::npos;
       at = text.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    if ((at == 0 || !is_word_character(text[at - 1])) &&
        (is_prefix || end == text.size() || !is_word_character(text[end]))) {
      return true;
    }
  }
  return false;
}

// The words that follow `marker`, on each line that has it.
std::vector<std::string> words_after(std::string_view marker, const std::string& text) {
  std::vector<std::string> words;
  for (std::size_t at = text.find(marker); at != std::string::npos;
       at = text.find(marker, at + 1)) {
    const std::size_t start = at + marker.size();
    std::string_view line = std::string_view(text).substr(start, text.find('\n', start) - start);
    for (std::string_view word; !(word = take_word(line)).empty();) {
      words.emplace_back(word);
    }
  }
  return words;
}

// A bundled library's name is its file's, in angle brackets.
void select(const ScriptText& library, std::span<const ScriptText> bundled,
            std::vector<ScriptText>& selected) {
  if (std::ranges::count(selected, library.name, &ScriptText::name) != 0) {
    return;
  }
  for (const std::string_view dependency : dependencies_in(library.text)) {
    const auto found =
        std::ranges::find(bundled, fmt::format("<{}>", dependency), &ScriptText::name);
    if (found != bundled.end()) {
      select(*found, bundled, selected);
    }
  }
  selected.push_back(library);
}

}  // namespace

std::vector<ScriptText> select_bundled_libraries(std::span<const ScriptText> bundled,
                                                 std::string_view text) {
  std::vector<ScriptText> selected;
  for (const ScriptText& library : bundled) {
    if (std::ranges::any_of(words_after("Provides:", library.text),
                            [&](const std::string& name) { return mentions(text, name); })) {
      select(library, bundled, selected);
    }
  }
  return selected;
}

bool serves(const ScriptText& library, std::string_view name) {
  return std::ranges::any_of(words_after("Serves:", library.text),
                             [&](const std::string& served) { return mentions(name, served); });
}

std::vector<std::string> requirements_of(const ScriptText& library) {
  return words_after("Requires:", library.text);
}

}  // namespace dtq
