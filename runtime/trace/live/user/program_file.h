// The places in a program or a library where probes can go.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/base/input/cursor.h"
#include "runtime/trace/live/user/argument.h"
#include "runtime/trace/symbols/elf_file.h"
#include "runtime/trace/symbols/elf_functions.h"

namespace dtq::live::user {

// A USDT probe, as a note in the section .note.stapsdt describes it. Offsets are in the file.
struct Marker {
  std::string provider;
  std::string name;
  std::uint64_t offset;
  // 0 if it has none.
  std::uint64_t semaphore_offset;
  Arguments arguments;
};

// As a description names it: demangled, and without parameters or a result, so overloads share a
// probe.
std::string probe_function_of(const symbols::ElfFunction& function);

class ProgramFile {
 public:
  // Nothing unless the file is ELF.
  static std::optional<ProgramFile> open(const std::string& path);

  const std::string& path() const { return path_; }
  bool is_narrow() const { return is_narrow_; }
  // The dynamic linker. Empty if the program needs none.
  std::string interpreter() const { return std::string(until_nul(file_.section_bytes(".interp"))); }
  // Of its first instruction.
  std::optional<std::uint64_t> entry_offset() const;
  // Go moves stacks, and dies if it finds a return address replaced.
  bool allows_return_probes() const;

  // Whether it has code that catches exceptions.
  bool handles_exceptions() const { return file_.has_section(".gcc_except_table"); }
  std::string_view bytes();

  const std::vector<symbols::ElfFunction>& functions();
  // Null if no function is known there.
  const symbols::ElfFunction* function_around(std::uint64_t offset);
  std::optional<std::uint64_t> find_function(std::string_view name);
  // Empty if no function is known there.
  std::string function_at(std::uint64_t offset);
  // The code that the C library runs for one of its indirect functions on this machine. Known only
  // if dtq has the same file loaded.
  std::optional<std::uint64_t> resolve_indirect(const std::string& name) const;
  // The bodies of its notes of one kind.
  std::vector<std::string_view> notes(std::string_view owner, std::uint32_t type) const;
  std::vector<Marker> markers() const;

 private:
  ProgramFile(std::string path, symbols::ElfFile file);

  std::optional<std::uint64_t> variable_address(std::string_view name) const;
  std::optional<std::uint64_t> section_address(std::string_view name) const;
  std::optional<Marker> parse_marker(std::string_view description) const;

  std::string path_;
  symbols::ElfFile file_;
  std::string_view bytes_;
  bool is_narrow_;
  std::optional<std::vector<symbols::ElfFunction>> functions_;
};

}  // namespace dtq::live::user
