#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/file_descriptor.h"

struct Elf;

namespace dtq::symbols {

// A part of the file that is loaded.
struct Segment {
  std::uint64_t address;
  std::uint64_t offset;
  std::uint64_t size;
  bool is_code;
};

std::optional<std::uint64_t> address_of(std::span<const Segment> segments, std::uint64_t offset);
std::optional<std::uint64_t> offset_of(std::span<const Segment> segments, std::uint64_t address);

struct ElfSymbol {
  // A stub is an entry of the procedure linkage table, and a label has no type.
  enum class Kind : std::uint8_t { function, indirect_function, stub, label, variable };

  // Lasts only as long as the call that is given it.
  std::string_view name;
  std::uint64_t address;
  // Where the file gives none, up to the end of the section.
  std::uint64_t size;
  Kind kind;
  bool is_local;
  bool has_size;
};

// The file is read and not mapped, so that one which shrinks meanwhile cannot raise SIGBUS.
class ElfFile {
 public:
  using Visitor = std::function<void(const ElfSymbol&)>;

  // Nothing unless it is a regular file in ELF format.
  static std::optional<ElfFile> open(const std::string& path);
  // The one that the kernel gave dtq.
  static std::optional<ElfFile> open_vdso();
  static std::optional<ElfFile> of_bytes(std::string_view bytes);
  // Another handle, which has read nothing yet.
  std::optional<ElfFile> reopen() const { return open(path()); }
  // One that leads to the file for as long as its descriptor is open.
  std::string path() const;

  std::string build_id() const;
  std::vector<Segment> segments() const;
  bool has_section(std::string_view name) const;
  std::string_view section_bytes(std::string_view name) const;
  // The symbols that lie in code, from .symtab and .dynsym.
  void visit_symbols(const Visitor& visit) const;
  // Those that lie in data and have a size, but for thread-local ones.
  void visit_variables(const Visitor& visit) const;
  // As "write@plt". Only for x86-64 and arm64.
  void visit_stubs(const Visitor& visit) const;

  int descriptor() const { return file_.get(); }
  Elf* handle() const { return elf_.get(); }
  // What has been read so far stays valid.
  void close_descriptor();

 private:
  explicit ElfFile(FileDescriptor file);
  static std::optional<ElfFile> adopt(FileDescriptor file);

  FileDescriptor file_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_;
};

// The GNU build id among ELF notes, in hexadecimal; or nothing.
std::string build_id_in_notes(std::string_view notes);

std::string hexadecimal(std::string_view bytes);

// perf pads a build id with zeros to 20 bytes.
bool is_same_build(std::string_view left, std::string_view right);

}  // namespace dtq::symbols
