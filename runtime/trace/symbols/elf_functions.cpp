#include "runtime/trace/symbols/elf_functions.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/trace/symbols/debug_files.h"
#include "runtime/trace/symbols/names.h"

namespace dtq::symbols {
namespace {

struct Candidate {
  ElfFunction function;
  bool is_local;
};

// The part of "/proc/12/root/usr/bin/dd" that leads to the process's root folder.
std::string root_in(const std::string& path) {
  const std::size_t end = path.starts_with("/proc/") ? path.find("/root/") : std::string::npos;
  return end == std::string::npos ? "" : path.substr(0, end + 5);
}

std::vector<Candidate> candidates_in(const std::string& path) {
  const std::optional<ElfFile> file = ElfFile::open(path);
  if (!file) {
    throw Error(fmt::format("{}: cannot be read as a program or a library", path));
  }
  const std::vector<Segment> segments = file->segments();
  std::vector<Candidate> candidates;
  const auto add = [&](const ElfSymbol& symbol) {
    const std::optional<std::uint64_t> offset = offset_of(segments, symbol.address);
    if (offset && symbol.kind != ElfSymbol::Kind::label) {
      candidates.push_back({{.name = std::string(symbol.name),
                             .demangled_name = demangle(symbol.name),
                             .file_offset = *offset,
                             .size = symbol.has_size ? symbol.size : 0,
                             .is_indirect = symbol.kind == ElfSymbol::Kind::indirect_function},
                            symbol.is_local});
    }
  };
  file->visit_symbols(add);
  const std::string root = root_in(path);
  if (const std::optional<ElfFile> debug = find_debug_file(*file, root, path.substr(root.size()))) {
    debug->visit_symbols(add);
  }
  return candidates;
}

}  // namespace

std::vector<ElfFunction> list_functions(const std::string& path) {
  std::vector<Candidate> candidates = candidates_in(path);
  std::ranges::sort(candidates, [](const Candidate& left, const Candidate& right) {
    if (left.function.file_offset != right.function.file_offset) {
      return left.function.file_offset < right.function.file_offset;
    }
    return is_better_alias(left.function.name, left.is_local, right.function.name, right.is_local);
  });
  std::vector<ElfFunction> functions;
  std::set<std::string> names_here;
  for (auto& [function, is_local] : candidates) {
    if (!functions.empty() && functions.back().file_offset != function.file_offset) {
      names_here.clear();
    }
    if (names_here.insert(function.name).second) {
      functions.push_back(std::move(function));
    }
  }
  return functions;
}

}  // namespace dtq::symbols
