// A unit's line table gives the line of each instruction. Its tree of entries has one for each
// function, and within that one for each inlined call, which names the function that was called
// and the line of the call.
#include "runtime/trace/symbols/source_lines.h"

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <utility>

#include "runtime/base/output/visible_text.h"
#include "runtime/trace/symbols/libdw.h"
#include "runtime/trace/symbols/names.h"

namespace dtq::symbols {
namespace {

Dwarf* open_dwarf(const ElfFile& file) {
  return libdw().dwarf_begin_elf(file.handle(), DWARF_C_READ, nullptr);
}

// An inlined call has its function's attributes by reference.
std::string_view text_of(Dwarf_Die entry, unsigned name) {
  Dwarf_Attribute room = {};
  const char* text = libdw().dwarf_formstring(libdw().dwarf_attr_integrate(&entry, name, &room));
  return text != nullptr ? text : "";
}

std::uint64_t number_of(Dwarf_Die entry, unsigned name) {
  Dwarf_Attribute room = {};
  Dwarf_Word number = 0;
  libdw().dwarf_formudata(libdw().dwarf_attr(&entry, name, &room), &number);
  return number;
}

// Only a mangled name says more than the plain one, which is the programmer's.
std::string function_of(const Dwarf_Die& entry) {
  for (const unsigned attribute : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name}) {
    const std::string_view mangled = text_of(entry, attribute);
    if (const std::string name = demangle(mangled); name != mangled) {
      return visible(name);
    }
  }
  const std::string_view name = text_of(entry, DW_AT_name);
  return name.empty() ? "[unnamed]" : visible(name);
}

// Says whether there were any. A linker leaves the code that it has discarded at address 0 or 1.
bool add_ranges(auto& ranges, Dwarf_Die entry, std::size_t index) {
  const std::size_t known = ranges.size();
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t next = libdw().dwarf_ranges(&entry, 0, &base, &start, &end); next > 0;
       next = libdw().dwarf_ranges(&entry, next, &base, &start, &end)) {
    if (start > 1 && start < end) {
      ranges.push_back({start, index, end});
    }
  }
  return ranges.size() > known;
}

}  // namespace

class SourceLines::Unit {
 public:
  explicit Unit(const Dwarf_Die& entry) : entry_(entry) {}

  std::string location_at(std::uint64_t address) {
    Dwarf_Line* row = libdw().dwarf_getsrc_die(&entry_, address);
    int line = 0;
    if (libdw().dwarf_lineno(row, &line) != 0) {
      return {};
    }
    return location(libdw().dwarf_linesrc(row, nullptr, nullptr), static_cast<unsigned>(line));
  }

  std::vector<Place> places_at(std::uint64_t address) {
    std::vector<Place> places = {{"", location_at(address)}};
    for (std::size_t i = innermost_scope(address); i != none && scopes_[i].caller != none;
         i = scopes_[i].caller) {
      places.back().inlined_function = function_of(scopes_[i].entry);
      places.push_back({"", location_of_call(scopes_[i].entry)});
    }
    return places;
  }

 private:
  static constexpr std::size_t none = -1;

  // A function, which has no caller, or an inlined call.
  struct Scope {
    Dwarf_Die entry;
    std::size_t caller;
  };

  // Scopes nest, so the last one to start before the address has it, or else one of its callers.
  std::size_t innermost_scope(std::uint64_t address) {
    if (!std::exchange(has_listed_scopes_, true)) {
      list_scopes();
    }
    const auto after = std::ranges::upper_bound(ranges_, address, {}, &Range::start);
    std::size_t scope = after != ranges_.begin() ? std::prev(after)->index : none;
    while (scope != none && libdw().dwarf_haspc(&scopes_[scope].entry, address) != 1) {
      scope = scopes_[scope].caller;
    }
    return scope;
  }

  // With -gsplit-dwarf, the tree is in a .dwo file, which libdw looks for.
  void list_scopes() {
    std::uint8_t type = 0;
    Dwarf_Die split = {};
    libdw().dwarf_cu_info(entry_.cu, nullptr, &type, nullptr, &split, nullptr, nullptr, nullptr);
    add_scopes_in(type == DW_UT_skeleton && split.addr != nullptr ? split : entry_, none, 0);
    std::ranges::sort(ranges_);
  }

  void add_scopes_in(Dwarf_Die parent, std::size_t caller, int depth) {
    constexpr int deepest = 1000;
    Dwarf_Die entry = {};
    for (int status = depth < deepest ? libdw().dwarf_child(&parent, &entry) : 1; status == 0;
         status = libdw().dwarf_siblingof(&entry, &entry)) {
      const int tag = libdw().dwarf_tag(&entry);
      const bool is_call = tag == DW_TAG_inlined_subroutine;
      if ((is_call || tag == DW_TAG_subprogram) && add_ranges(ranges_, entry, scopes_.size())) {
        scopes_.push_back({entry, is_call ? caller : none});
        add_scopes_in(entry, scopes_.size() - 1, depth + 1);
      } else {
        add_scopes_in(entry, caller, depth + 1);
      }
    }
  }

  std::string location_of_call(const Dwarf_Die& call) {
    Dwarf_Files* files = nullptr;
    if (libdw().dwarf_getsrcfiles(&entry_, &files, nullptr) != 0) {
      return {};
    }
    return location(
        libdw().dwarf_filesrc(files, number_of(call, DW_AT_call_file), nullptr, nullptr),
        number_of(call, DW_AT_call_line));
  }

  std::string location(const char* file, std::uint64_t line) {
    if (file == nullptr || line == 0) {
      return {};
    }
    const auto [path, is_new] = paths_.try_emplace(file);
    if (is_new) {
      // Distributions make the compiler's folder relative, and libdw may have put it in already.
      const std::string folder(text_of(entry_, DW_AT_comp_dir));
      const bool is_whole = std::string_view(file).starts_with(folder + '/');
      path->second = visible(
          (std::filesystem::path(is_whole ? "" : folder) / file).lexically_normal().string());
    }
    return fmt::format("{}:{}", path->second, line);
  }

  Dwarf_Die entry_;
  bool has_listed_scopes_ = false;
  // Each comes after its caller.
  std::vector<Scope> scopes_;
  // In order of their starts, and then of their scopes.
  std::vector<Range> ranges_;
  boost::unordered_flat_map<const char*, std::string> paths_;
};

SourceLines::SourceLines(ElfFile file, std::optional<ElfFile> shared)
    : file_(std::move(file)),
      shared_file_(std::move(shared)),
      shared_(shared_file_ ? open_dwarf(*shared_file_) : nullptr, libdw().dwarf_end),
      dwarf_(!shared_file_ || shared_ ? open_dwarf(file_) : nullptr, libdw().dwarf_end) {
  file_.close_descriptor();
  if (shared_file_) {
    shared_file_->close_descriptor();
  }
  if (dwarf_ && shared_) {
    libdw().dwarf_setalt(dwarf_.get(), shared_.get());
  }
  list_units();
}

SourceLines::~SourceLines() = default;

bool SourceLines::is_empty() const {
  return ranges_.empty();
}

// libdw would go by .debug_aranges, which clang does not write.
void SourceLines::list_units() {
  std::vector<Range> ranges;
  Dwarf_CU* unit = nullptr;
  Dwarf_Die entry = {};
  while (libdw().dwarf_get_units(dwarf_.get(), unit, &unit, nullptr, nullptr, &entry, nullptr) ==
         0) {
    if (entry.addr != nullptr && add_ranges(ranges, entry, units_.size())) {
      units_.emplace_back(entry);
    }
  }
  // Each unit that has a copy of a template may claim the one that was kept, which is the first.
  std::ranges::sort(ranges);
  for (Range range : ranges) {
    range.start = std::max(range.start, ranges_.empty() ? 0 : ranges_.back().end);
    if (range.start < range.end) {
      ranges_.push_back(range);
    }
  }
}

SourceLines::Unit* SourceLines::unit_at(std::uint64_t address) {
  const auto range = std::ranges::upper_bound(ranges_, address, {}, &Range::end);
  return range != ranges_.end() && range->start <= address ? &units_[range->index] : nullptr;
}

std::vector<SourceLines::Place> SourceLines::places_at(std::uint64_t address) {
  Unit* unit = unit_at(address);
  return unit != nullptr ? unit->places_at(address) : std::vector<Place>(1);
}

std::string SourceLines::location_at(std::uint64_t address) {
  Unit* unit = unit_at(address);
  return unit != nullptr ? unit->location_at(address) : "";
}

}  // namespace dtq::symbols
