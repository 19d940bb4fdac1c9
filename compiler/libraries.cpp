#include "compiler/libraries.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <set>
#include <sstream>

#include "compiler/source/limits.h"
#include "compiler/source/tidy.h"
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

// The name in each `#pragma D depends_on library NAME`.
std::vector<std::string_view> dependencies_in(std::string_view text) {
  constexpr std::string_view blanks = " \t";
  std::vector<std::string_view> names;
  for (std::size_t at = text.find("depends_on"); at != std::string_view::npos;
       at = text.find("depends_on", at)) {
    const std::size_t start = text.rfind('\n', at) + 1;
    at = std::min(text.find('\n', at), text.size());
    std::string_view line = text.substr(start, at - start);
    const auto take = [&](std::string_view word) {
      line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
      const bool is_there = line.starts_with(word);
      line.remove_prefix(is_there ? word.size() : 0);
      return is_there;
    };
    if (take("#") && take("pragma") && take("D") && take("depends_on") && take("library")) {
      const bool is_quoted = take("\"");
      names.push_back(line.substr(0, line.find_first_of(is_quoted ? "\"" : blanks)));
    }
  }
  return names;
}

// Reads libraries, each after those that it depends on.
class LibraryOrder {
 public:
  // By name. These go before a namesake beside the one that names them.
  std::map<std::string, std::filesystem::path> elsewhere;

  void add(const std::filesystem::path& path) {
    if (is_new(path)) {
      ScriptText library = read_script(path);
      add_dependencies(library);
      ordered_.push_back(std::move(library));
    }
  }

  void add_dependencies(const ScriptText& script) {
    if (script.text.size() > limits::script_bytes) {
      return;  // compile() refuses it
    }
    Warnings told_later;
    const std::string text = tidy_script(script.name, script.text, told_later);
    for (const std::string_view name : dependencies_in(text)) {
      std::error_code error;
      const auto beside = std::filesystem::path(script.name).parent_path() / name;
      if (const auto found = elsewhere.find(std::string(name)); found != elsewhere.end()) {
        add(found->second);
      } else if (std::filesystem::is_regular_file(beside, error)) {
        add(beside);
      }
    }
  }

  bool is_new(const std::filesystem::path& path) {
    std::error_code error;
    return visited_.insert(std::filesystem::weakly_canonical(path, error)).second;
  }

  std::vector<ScriptText> take() { return std::move(ordered_); }

 private:
  std::set<std::filesystem::path> visited_;
  std::vector<ScriptText> ordered_;
};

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

std::vector<ScriptText> read_libraries_beside(std::span<const ScriptText> scripts) {
  LibraryOrder order;
  for (const ScriptText& script : scripts) {
    order.is_new(script.name);
  }
  for (const ScriptText& script : scripts) {
    order.add_dependencies(script);
  }
  return order.take();
}

bool has_library(std::span<const ScriptText> libraries, const std::string& path) {
  return std::ranges::any_of(libraries, [&](const ScriptText& library) {
    return std::filesystem::path(library.name).filename() == std::filesystem::path(path).filename();
  });
}

void warn_of_missing_libraries(std::span<const ScriptText> texts,
                               std::span<const ScriptText> bundled, Warnings& warnings) {
  constexpr auto of_dtrace =
      std::to_array<std::string_view>({"errno.d", "ip.d", "net.d", "pcap.d", "procfs.d", "regs.d",
                                       "sched.d", "signal.d", "tcp.d", "udp.d", "unistd.d"});
  for (const ScriptText& script : texts) {
    for (const std::string_view name : dependencies_in(script.text)) {
      if (!has_library(texts, std::string(name)) &&
          !has_library(bundled, fmt::format("<{}>", name)) &&
          std::ranges::count(of_dtrace, name) == 0) {
        const SourceFile file(script.name, script.text);
        warnings.add(
            {&file, static_cast<std::size_t>(name.data() - script.text.data()), name.size()},
            fmt::format("there is no library `{}`", name),
            "put it beside the script, or give its folder with -L");
        break;
      }
    }
  }
}

std::vector<ScriptText> read_library_folders(std::span<const std::string> folders) {
  LibraryOrder order;
  for (const std::string& folder : folders) {
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
      if (entry.path().extension() == ".d") {
        order.elsewhere.try_emplace(entry.path().filename(), entry.path());
      }
    }
    if (error) {
      throw Error(fmt::format("cannot read the library folder {}: {}", folder, error.message()));
    }
  }
  for (const auto& entry : order.elsewhere) {
    order.add(entry.second);
  }
  return order.take();
}

}  // namespace dtq
