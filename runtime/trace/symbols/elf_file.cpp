#include "runtime/trace/symbols/elf_file.h"

#include <fmt/format.h>
#include <gelf.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/abi/type.h"
#include "runtime/base/input/cursor.h"
#include "runtime/trace/symbols/text_file.h"

namespace dtq::symbols {
namespace {

struct Section {
  Elf_Scn* handle;
  GElf_Shdr header;
  std::string_view name;
};

std::string_view string_at(Elf* elf, std::size_t table, std::size_t offset) {
  const char* text = elf_strptr(elf, table, offset);
  return text != nullptr ? text : "";
}

// By index, so the first is the null section.
std::vector<Section> sections_of(Elf* elf) {
  std::size_t names = 0;
  elf_getshdrstrndx(elf, &names);
  std::vector<Section> sections(1);
  for (Elf_Scn* next = elf_nextscn(elf, nullptr); next != nullptr; next = elf_nextscn(elf, next)) {
    Section& section = sections.emplace_back();
    section.handle = next;
    gelf_getshdr(next, &section.header);
    section.name = string_at(elf, names, section.header.sh_name);
  }
  return sections;
}

std::vector<GElf_Phdr> program_headers_of(Elf* elf) {
  std::vector<GElf_Phdr> headers;
  GElf_Phdr header = {};
  for (int i = 0; gelf_getphdr(elf, i, &header) != nullptr; ++i) {
    headers.push_back(header);
  }
  return headers;
}

std::string_view bytes_of(const Elf_Data* data) {
  if (data == nullptr || data->d_buf == nullptr) {
    return {};
  }
  return {static_cast<const char*>(data->d_buf), data->d_size};
}

std::optional<ElfSymbol::Kind> kind_of(const GElf_Sym& symbol) {
  switch (GELF_ST_TYPE(symbol.st_info)) {
    case STT_FUNC:
      return ElfSymbol::Kind::function;
    case STT_GNU_IFUNC:
      return ElfSymbol::Kind::indirect_function;
    case STT_NOTYPE:
      return ElfSymbol::Kind::label;
    case STT_OBJECT:
      return ElfSymbol::Kind::variable;
    default:
      return std::nullopt;
  }
}

// Each symbol of .symtab and .dynsym that is of a known kind, and the index of its section.
template <typename Visit>
void visit_tables(Elf* elf, const Visit& visit) {
  for (const Section& table : sections_of(elf)) {
    if (table.header.sh_type != SHT_SYMTAB && table.header.sh_type != SHT_DYNSYM) {
      continue;
    }
    Elf_Data* data = elf_getdata(table.handle, nullptr);
    GElf_Sym symbol = {};
    for (int i = 1; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
      if (const std::optional<ElfSymbol::Kind> kind = kind_of(symbol)) {
        const std::string_view name = string_at(elf, table.header.sh_link, symbol.st_name);
        visit({.name = name.substr(0, name.find('@')),
               .address = symbol.st_value,
               .size = symbol.st_size,
               .kind = *kind,
               .is_local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL,
               .has_size = symbol.st_size != 0},
              symbol.st_shndx);
      }
    }
  }
}

// The function whose address the dynamic linker puts in each slot of the global offset table.
std::map<std::uint64_t, std::string_view> slots_of(Elf* elf, std::span<const Section> sections) {
  std::map<std::uint64_t, std::string_view> slots;
  for (const Section& section : sections) {
    if (section.header.sh_type != SHT_RELA || section.header.sh_link >= sections.size()) {
      continue;
    }
    const Section& table = sections[section.header.sh_link];
    Elf_Data* symbols = elf_getdata(table.handle, nullptr);
    Elf_Data* relocations = elf_getdata(section.handle, nullptr);
    GElf_Rela relocation = {};
    for (int i = 0; gelf_getrela(relocations, i, &relocation) != nullptr; ++i) {
      const std::uint64_t type = GELF_R_TYPE(relocation.r_info);
      GElf_Sym symbol = {};
      if ((type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT ||
           type == R_AARCH64_JUMP_SLOT) &&
          gelf_getsym(symbols, static_cast<int>(GELF_R_SYM(relocation.r_info)), &symbol) !=
              nullptr) {
        slots[relocation.r_offset] = string_at(elf, table.header.sh_link, symbol.st_name);
      }
    }
  }
  return slots;
}

// A stub is `jmp *slot(%rip)`, perhaps after `endbr64` and with the prefix `bnd`.
std::optional<std::uint64_t> slot_of_x86_stub(std::string_view code, std::uint64_t address) {
  std::size_t at = code.starts_with("\xf3\x0f\x1e\xfa") ? 4 : 0;
  at += code.substr(at).starts_with('\xf2') ? 1 : 0;
  constexpr std::size_t jump_size = 6;
  if (code.size() < at + jump_size || !code.substr(at).starts_with("\xff\x25")) {
    return std::nullopt;
  }
  return address + at + jump_size + static_cast<std::uint64_t>(load<std::int32_t>(code, at + 2));
}

// A stub begins `adrp x16, slot; ldr x17, [x16, :lo12:slot]`.
std::optional<std::uint64_t> slot_of_arm64_stub(std::string_view code, std::uint64_t address) {
  Cursor cursor(code);
  const std::uint32_t page = cursor.u32();
  const std::uint32_t fetch = cursor.u32();
  if ((page & 0x9f00'001f) != 0x9000'0010 || (fetch & 0xffc0'03ff) != 0xf940'0211) {
    return std::nullopt;
  }
  const Word pages = extend(((page >> 3) & 0x1f'fffc) | ((page >> 29) & 3), 21, true);
  return (((address >> 12) + pages) << 12) + (((fetch >> 10) & 0xfff) * sizeof address);
}

}  // namespace

std::optional<std::uint64_t> address_of(std::span<const Segment> segments, std::uint64_t offset) {
  for (const Segment& segment : segments) {
    if (offset - segment.offset < segment.size) {
      return segment.address + (offset - segment.offset);
    }
  }
  return std::nullopt;
}

std::optional<std::uint64_t> offset_of(std::span<const Segment> segments, std::uint64_t address) {
  for (const Segment& segment : segments) {
    if (address - segment.address < segment.size) {
      return segment.offset + (address - segment.address);
    }
  }
  return std::nullopt;
}

ElfFile::ElfFile(FileDescriptor file)
    : file_(std::move(file)), elf_(elf_begin(file_.get(), ELF_C_READ, nullptr), elf_end) {}

std::optional<ElfFile> ElfFile::adopt(FileDescriptor file) {
  if (!file || elf_version(EV_CURRENT) == EV_NONE) {
    return std::nullopt;
  }
  ElfFile opened(std::move(file));
  return elf_kind(opened.handle()) == ELF_K_ELF ? std::optional(std::move(opened)) : std::nullopt;
}

std::optional<ElfFile> ElfFile::open(const std::string& path) {
  return adopt(open_regular_file(path));
}

std::optional<ElfFile> ElfFile::open_vdso() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the kernel passes it.
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(getauxval(AT_SYSINFO_EHDR));
  if (header == nullptr) {
    return std::nullopt;
  }
  const std::size_t size = header->e_shoff + (std::size_t{header->e_shnum} * header->e_shentsize);
  return of_bytes({reinterpret_cast<const char*>(header), size});
}

std::optional<ElfFile> ElfFile::of_bytes(std::string_view bytes) {
  FileDescriptor copy(memfd_create("elf", MFD_CLOEXEC));
  if (!copy || !std::cmp_equal(write(copy.get(), bytes.data(), bytes.size()), bytes.size())) {
    return std::nullopt;
  }
  return adopt(std::move(copy));
}

std::string ElfFile::path() const {
  return fmt::format("/proc/self/fd/{}", descriptor());
}

std::string ElfFile::build_id() const {
  if (std::string id = build_id_in_notes(section_bytes(".note.gnu.build-id")); !id.empty()) {
    return id;
  }
  for (const GElf_Phdr& header : program_headers_of(handle())) {
    if (header.p_type != PT_NOTE) {
      continue;
    }
    const Elf_Data* notes = elf_getdata_rawchunk(
        handle(), static_cast<std::int64_t>(header.p_offset), header.p_filesz, ELF_T_NHDR);
    if (std::string id = build_id_in_notes(bytes_of(notes)); !id.empty()) {
      return id;
    }
  }
  return {};
}

std::vector<Segment> ElfFile::segments() const {
  std::vector<Segment> segments;
  for (const GElf_Phdr& header : program_headers_of(handle())) {
    if (header.p_type == PT_LOAD) {
      segments.push_back(
          {header.p_vaddr, header.p_offset, header.p_filesz, (header.p_flags & PF_X) != 0});
    }
  }
  return segments;
}

bool ElfFile::has_section(std::string_view name) const {
  return std::ranges::any_of(sections_of(handle()), [&](const Section& section) {
    return section.name == name && section.header.sh_type != SHT_NOBITS;
  });
}

std::string_view ElfFile::section_bytes(std::string_view name) const {
  const std::vector<Section> sections = sections_of(handle());
  const auto found = std::ranges::find(sections, name, &Section::name);
  return found == sections.end() ? "" : bytes_of(elf_getdata(found->handle, nullptr));
}

void ElfFile::visit_symbols(const Visitor& visit) const {
  const std::vector<Section> sections = sections_of(handle());
  visit_tables(handle(), [&](ElfSymbol symbol, std::size_t section) {
    // Arm marks code and data with "$x" and "$d", and annobin leaves labels such as ".annobin_f".
    const bool is_marker =
        symbol.kind == ElfSymbol::Kind::label && symbol.name.find_first_of("$.") == 0;
    if (symbol.kind == ElfSymbol::Kind::variable || is_marker || section >= sections.size()) {
      return;
    }
    const GElf_Shdr& home = sections[section].header;
    const std::uint64_t place = symbol.address - home.sh_addr;
    if ((home.sh_flags & SHF_EXECINSTR) != 0 && place < home.sh_size && !symbol.name.empty()) {
      symbol.size = symbol.has_size ? symbol.size : home.sh_size - place;
      visit(symbol);
    }
  });
}

void ElfFile::visit_variables(const Visitor& visit) const {
  visit_tables(handle(), [&](const ElfSymbol& symbol, std::size_t section) {
    if (symbol.kind == ElfSymbol::Kind::variable && symbol.has_size && section != SHN_UNDEF) {
      visit(symbol);
    }
  });
}

void ElfFile::visit_stubs(const Visitor& visit) const {
  GElf_Ehdr header = {};
  if (gelf_getehdr(handle(), &header) == nullptr ||
      (header.e_machine != EM_X86_64 && header.e_machine != EM_AARCH64)) {
    return;
  }
  const bool is_arm64 = header.e_machine == EM_AARCH64;
  const auto slot_of_stub = is_arm64 ? slot_of_arm64_stub : slot_of_x86_stub;
  const std::vector<Section> sections = sections_of(handle());
  const std::map<std::uint64_t, std::string_view> slots = slots_of(handle(), sections);
  for (const Section& section : sections) {
    if (!section.name.starts_with(".plt")) {
      continue;
    }
    const std::string_view code = bytes_of(elf_getdata(section.handle, nullptr));
    const std::size_t size = section.header.sh_entsize == 8 ? 8 : 16;
    for (std::size_t at = 0; at < code.size(); at += is_arm64 ? 4 : size) {
      const std::uint64_t address = section.header.sh_addr + at;
      const std::optional<std::uint64_t> slot = slot_of_stub(code.substr(at, size), address);
      if (const auto found = slot ? slots.find(*slot) : slots.end(); found != slots.end()) {
        const std::string name = std::string(found->second) + "@plt";
        visit({name, address, size, ElfSymbol::Kind::stub, true, true});
      }
    }
  }
}

void ElfFile::close_descriptor() {
  elf_cntl(handle(), ELF_C_FDDONE);
  file_ = {};
}

std::string build_id_in_notes(std::string_view notes) {
  const auto padded = [](std::size_t size) { return (size + 3) / 4 * 4; };
  for (Cursor in(notes); !in.rest().empty();) {
    const auto header = in.read<Elf64_Nhdr>();
    const std::string_view owner = in.take(padded(header.n_namesz)).substr(0, header.n_namesz);
    const std::string_view content = in.take(header.n_descsz);
    if (owner == std::string_view("GNU\0", 4) && header.n_type == NT_GNU_BUILD_ID) {
      return hexadecimal(content);
    }
    in.take(padded(content.size()) - content.size());
  }
  return {};
}

std::string hexadecimal(std::string_view bytes) {
  return fmt::format("{:02x}", fmt::join(std::as_bytes(std::span(bytes)), ""));
}

bool is_same_build(std::string_view left, std::string_view right) {
  const auto trimmed = [](std::string_view id) {
    id = id.substr(0, 40);
    return id.substr(0, id.find_last_not_of('0') + 1);
  };
  return trimmed(left) == trimmed(right);
}

}  // namespace dtq::symbols
