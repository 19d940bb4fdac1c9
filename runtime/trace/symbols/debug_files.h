// Where distributions and perf keep what belongs to a binary.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/trace/symbols/elf_file.h"

namespace dtq::symbols {

// The copy that `perf record` or `perf archive` put in ~/.debug. `name` is "elf", "debug", "vdso"
// or "kallsyms". Empty if there can be none.
std::string path_in_perf_cache(std::string_view build_id, std::string_view name);

// What gdb or `debuginfod-find` has already fetched. `name` is "debuginfo" or "executable".
std::string path_in_debuginfod_cache(std::string_view build_id, std::string_view name);

bool has_dwarf(const ElfFile& file);

// The file that holds what was stripped from `file`, by build id or by .gnu_debuglink, or else the
// symbols that `file` has in .gnu_debugdata. `path` is the file's as seen from `root`, which is ""
// or a process's root folder in /proc.
std::optional<ElfFile> find_debug_file(const ElfFile& file, const std::string& root,
                                       const std::string& path);

// The file to which dwz has moved the DWARF that `file` has in common with others.
std::optional<ElfFile> find_shared_debug_file(const ElfFile& file, const std::string& root);

}  // namespace dtq::symbols
