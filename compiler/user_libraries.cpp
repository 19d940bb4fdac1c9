#include "compiler/user_libraries.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "compiler/source/limits.h"
#include "compiler/source/tidy.h"

namespace dtq {
namespace {

namespace fs = std::filesystem;

// What these hold is built in, so scripts that name them need no file.
constexpr auto libraries_of_dtrace =
    std::to_array<std::string_view>({"errno.d", "ip.d", "net.d", "pcap.d", "procfs.d", "regs.d",
                                     "sched.d", "signal.d", "tcp.d", "udp.d", "unistd.d"});

std::optional<std::string_view> dependency_in(std::string_view directive) {
  constexpr std::string_view blanks = " \t";
  const auto take = [&](std::string_view word) {
    directive.remove_prefix(std::min(directive.find_first_not_of(blanks), directive.size()));
    const bool is_there = directive.starts_with(word);
    directive.remove_prefix(is_there ? word.size() : 0);
    return is_there;
  };
  if (!std::ranges::all_of(std::array{"#", "pragma", "D", "depends_on", "library"}, take)) {
    return std::nullopt;
  }
  const bool is_quoted = take("\"");
  return directive.substr(0, directive.find_first_of(is_quoted ? "\"" : blanks));
}

// Of the comment, the quotation or the directive that the text begins with; or else 1.
std::size_t length_of_first(std::string_view text) {
  if (text.starts_with("/*")) {
    return std::min(text.find("*/", 2), text.size()) + 2;
  }
  if (text.starts_with("//") || text[0] == '#') {
    return text.find('\n');
  }
  std::size_t length = 1;
  const bool is_quotation = text[0] == '"' || text[0] == '\'';
  while (is_quotation && length < text.size() && text[length] != text[0] && text[length] != '\n') {
    length += text[length] == '\\' ? 2 : 1;
  }
  return length + (is_quotation ? 1 : 0);
}

fs::path path_beside(const ScriptText& script, std::string_view name) {
  return (fs::path(script.name).parent_path() / name).lexically_normal();
}

// The `.d` files in the folders, by name.
std::vector<ScriptText> read_folders(std::span<const std::string> folders) {
  std::map<fs::path, fs::path> paths;
  for (const std::string& folder : folders) {
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
      if (entry.path().extension() == ".d") {
        paths.try_emplace(entry.path().filename(), entry.path());
      }
    }
    if (error) {
      throw Error(fmt::format("cannot read the library folder {}: {}", folder, error.message()));
    }
  }
  std::vector<ScriptText> libraries;
  libraries.reserve(paths.size());
  for (const auto& entry : paths) {
    libraries.push_back(read_script(entry.second));
  }
  return libraries;
}

class LibraryOrder {
 public:
  LibraryOrder(const LibraryPlaces& places, const std::function<ScriptText(ScriptText)>& prepare,
               Warnings& warnings)
      : in_folders_(read_folders(places.folders)),
        beside_(read_libraries_beside(in_folders_)),
        bundled_(places.bundled),
        prepare_(prepare),
        warnings_(warnings) {
    beside_.insert(beside_.end(), places.beside.begin(), places.beside.end());
  }

  std::vector<ScriptText> order(std::span<const ScriptText> scripts) {
    for (const ScriptText& library : in_folders_) {
      add(library);
    }
    std::vector<ScriptText> prepared;
    for (const ScriptText& script : scripts) {
      is_new(script);
      prepared.push_back(prepare_(script));
    }
    for (const ScriptText& script : prepared) {
      add_dependencies(script);
    }
    ordered_.insert(ordered_.end(), prepared.begin(), prepared.end());
    return std::move(ordered_);
  }

 private:
  bool is_new(const ScriptText& text) {
    std::error_code error;
    return seen_.insert(fs::weakly_canonical(fs::absolute(text.name, error), error)).second;
  }

  void add(const ScriptText& library) {
    if (is_new(library)) {
      ScriptText prepared = prepare_(library);
      add_dependencies(prepared);
      ordered_.push_back(std::move(prepared));
    }
  }

  void add_dependencies(const ScriptText& script) {
    std::optional<SourceFile> file;
    for (const std::string_view name : dependencies_in(script.text)) {
      if (const ScriptText* library = find(script, name)) {
        add(*library);
      } else if (!is_built_in(name) && !file) {
        file.emplace(script.name, script.text);
        const auto offset = static_cast<std::size_t>(name.data() - script.text.data());
        warnings_.add({&*file, offset, name.size()}, fmt::format("there is no library `{}`", name),
                      "put it beside the script, or give its folder with -L");
      }
    }
  }

  const ScriptText* find(const ScriptText& script, std::string_view name) const {
    for (const ScriptText& library : in_folders_) {
      if (fs::path(library.name).filename() == name) {
        return &library;
      }
    }
    const auto found =
        std::ranges::find(beside_, path_beside(script, name).string(), &ScriptText::name);
    return found != beside_.end() ? &*found : nullptr;
  }

  bool is_built_in(std::string_view name) const {
    return std::ranges::count(libraries_of_dtrace, name) != 0 ||
           std::ranges::count(bundled_, fmt::format("<{}>", name), &ScriptText::name) != 0;
  }

  std::vector<ScriptText> in_folders_;
  std::vector<ScriptText> beside_;
  std::span<const ScriptText> bundled_;
  const std::function<ScriptText(ScriptText)>& prepare_;
  Warnings& warnings_;
  std::set<fs::path> seen_;
  std::vector<ScriptText> ordered_;
};

}  // namespace

std::vector<std::string_view> dependencies_in(std::string_view text) {
  std::vector<std::string_view> names;
  while (!text.empty()) {
    const std::string_view first = text.substr(0, length_of_first(text));
    if (const auto name = first[0] == '#' ? dependency_in(first) : std::nullopt) {
      names.push_back(*name);
    }
    text.remove_prefix(first.size());
  }
  return names;
}

std::vector<ScriptText> read_libraries_beside(std::span<const ScriptText> scripts) {
  std::vector<ScriptText> libraries;
  for (std::size_t i = 0; i < scripts.size() + libraries.size(); ++i) {
    ScriptText script = i < scripts.size() ? scripts[i] : libraries[i - scripts.size()];
    // compile() tells of what is wrong with the text, and of its size.
    Warnings ignored;
    script.text = script.text.size() <= limits::script_bytes
                      ? tidy_script(script.name, script.text, ignored)
                      : "";
    for (const std::string_view name : dependencies_in(script.text)) {
      std::error_code error;
      const std::string path = path_beside(script, name);
      if (fs::is_regular_file(path, error) &&
          std::ranges::count(libraries, path, &ScriptText::name) == 0) {
        libraries.push_back(read_script(path));
      }
    }
  }
  return libraries;
}

std::vector<ScriptText> with_libraries(std::span<const ScriptText> scripts,
                                       const LibraryPlaces& places,
                                       const std::function<ScriptText(ScriptText)>& prepare,
                                       Warnings& warnings) {
  return LibraryOrder(places, prepare, warnings).order(scripts);
}

}  // namespace dtq
