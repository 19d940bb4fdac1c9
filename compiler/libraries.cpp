#include "compiler/libraries.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <set>
#include <sstream>

#include "runtime/base/error.h"

namespace dtq {
namespace {

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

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
    std::istringstream line(text.substr(start, text.find('\n', start) - start));
    for (std::string word; line >> word;) {
      words.push_back(word);
    }
  }
  return words;
}

class LibraryOrder {
 public:
  explicit LibraryOrder(std::span<const std::string> folders) {
    for (const std::string& folder : folders) {
      std::error_code error;
      for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (entry.path().extension() == ".d") {
          paths_.try_emplace(entry.path().filename(), entry.path());
        }
      }
      if (error) {
        throw Error(fmt::format("cannot read the library folder {}: {}", folder, error.message()));
      }
    }
  }

  std::vector<ScriptText> read() {
    for (const auto& entry : paths_) {
      add(entry.first);
    }
    return ordered_;
  }

 private:
  // A dependency that is in no folder is taken to be one of the bundled libraries.
  void add(const std::string& name) {
    if (!paths_.contains(name) || !visited_.insert(name).second) {
      return;
    }
    const ScriptText library = read_script(paths_.at(name));
    for (const std::string& dependency : words_after("depends_on library", library.text)) {
      add(dependency);
    }
    ordered_.push_back(library);
  }

  std::map<std::string, std::string> paths_;
  std::set<std::string> visited_;
  std::vector<ScriptText> ordered_;
};

// A bundled library's name is its file's, in angle brackets.
void select(const ScriptText& library, std::span<const ScriptText> bundled,
            std::vector<ScriptText>& selected) {
  if (std::ranges::count(selected, library.name, &ScriptText::name) != 0) {
    return;
  }
  for (const std::string& dependency : words_after("depends_on library", library.text)) {
    const auto found = std::ranges::find(bundled, '<' + dependency + '>', &ScriptText::name);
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

std::vector<ScriptText> read_library_folders(std::span<const std::string> folders) {
  return LibraryOrder(folders).read();
}

}  // namespace dtq
