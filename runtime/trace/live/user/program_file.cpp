#include "runtime/trace/live/user/program_file.h"

#include <dlfcn.h>
#include <gelf.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <utility>

namespace dtq::live::user {
namespace {

constexpr unsigned marker_note = 3;

// Calls `visit` with each section and its header.
template <typename Visit>
void for_each_section(Elf* elf, Visit visit) {
  GElf_Shdr header;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    if (gelf_getshdr(section, &header) != nullptr) {
      visit(section, header);
    }
  }
}

}  // namespace

std::string probe_function_of(const symbols::ElfFunction& function) {
  const std::string& name = function.demangled_name;
  const std::size_t close = name.rfind(')');
  if (name == function.name || close == std::string::npos ||
      name.find("::", close) != std::string::npos) {
    return name;
  }
  std::size_t open = close;
  for (int depth = 1; depth > 0 && open > 0;) {
    --open;
    depth += (name[open] == ')' ? 1 : 0) - (name[open] == '(' ? 1 : 0);
  }
  // A template's name begins with its result's type.
  std::size_t start = std::min(open, name.find("operator"));
  for (int depth = 0; start > 0 && (depth > 0 || name[start - 1] != ' '); --start) {
    const char next = name[start - 1];
    depth += (next == '>' || next == ')' ? 1 : 0) - (next == '<' || next == '(' ? 1 : 0);
  }
  return name.substr(start, open - start);
}

std::optional<ProgramFile> ProgramFile::open(const std::string& path) {
  std::optional<symbols::ElfFile> file = symbols::ElfFile::open(path);
  return file ? std::optional(ProgramFile(path, std::move(*file))) : std::nullopt;
}

ProgramFile::ProgramFile(std::string path, symbols::ElfFile file)
    : path_(std::move(path)),
      file_(std::move(file)),
      is_narrow_(gelf_getclass(file_.handle()) == ELFCLASS32) {}

std::optional<std::uint64_t> ProgramFile::entry_offset() const {
  GElf_Ehdr header = {};
  gelf_getehdr(file_.handle(), &header);
  return symbols::offset_of(file_.segments(), header.e_entry);
}

bool ProgramFile::allows_return_probes() const {
  return !file_.has_section(".go.buildinfo") && !file_.has_section(".gopclntab");
}

const std::vector<symbols::ElfFunction>& ProgramFile::functions() {
  if (!functions_) {
    functions_ = symbols::list_functions(path_);
  }
  return *functions_;
}

std::optional<std::uint64_t> ProgramFile::find_function(std::string_view name) {
  const auto found = std::ranges::find(functions(), name, &symbols::ElfFunction::name);
  return found == functions().end() ? std::nullopt : std::optional(found->file_offset);
}

// elf_rawfile() would make libelf leak the sections that it has read so far.
std::string_view ProgramFile::bytes() {
  if (struct stat status = {}; bytes_.empty() && fstat(file_.descriptor(), &status) == 0) {
    if (const Elf_Data* all = elf_getdata_rawchunk(file_.handle(), 0, status.st_size, ELF_T_BYTE)) {
      bytes_ = {static_cast<const char*>(all->d_buf), all->d_size};
    }
  }
  return bytes_;
}

const symbols::ElfFunction* ProgramFile::function_around(std::uint64_t offset) {
  const auto next =
      std::ranges::upper_bound(functions(), offset, {}, &symbols::ElfFunction::file_offset);
  const symbols::ElfFunction* last = next == functions().begin() ? nullptr : &*std::prev(next);
  return last != nullptr && offset - last->file_offset < last->size ? last : nullptr;
}

std::string ProgramFile::function_at(std::uint64_t offset) {
  const auto found = std::ranges::find_if(functions(), [&](const symbols::ElfFunction& function) {
    return offset - function.file_offset < function.size;
  });
  return found == functions().end() ? "" : probe_function_of(*found);
}

std::optional<std::uint64_t> ProgramFile::resolve_indirect(const std::string& name) const {
  const void* code = dlsym(RTLD_DEFAULT, name.c_str());
  Dl_info library = {};
  std::error_code ignored;
  if (code == nullptr || dladdr(code, &library) == 0 ||
      !std::filesystem::equivalent(library.dli_fname, path_, ignored)) {
    return std::nullopt;
  }
  return symbols::offset_of(file_.segments(), static_cast<const char*>(code) -
                                                  static_cast<const char*>(library.dli_fbase));
}

// Nothing either if several have the name, as static variables may.
std::optional<std::uint64_t> ProgramFile::variable_address(std::string_view name) const {
  std::optional<std::uint64_t> address;
  bool is_ambiguous = false;
  for_each_section(file_.handle(), [&](Elf_Scn* section, const GElf_Shdr& header) {
    Elf_Data* data = header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM
                         ? elf_getdata(section, nullptr)
                         : nullptr;
    GElf_Sym symbol;
    for (int i = 0; data != nullptr && gelf_getsym(data, i, &symbol) != nullptr; ++i) {
      const char* text = elf_strptr(file_.handle(), header.sh_link, symbol.st_name);
      if (text != nullptr && text == name && symbol.st_shndx != SHN_UNDEF) {
        is_ambiguous |= address && address != symbol.st_value;
        address = symbol.st_value;
      }
    }
  });
  return is_ambiguous ? std::nullopt : address;
}

std::optional<std::uint64_t> ProgramFile::section_address(std::string_view name) const {
  std::size_t names = 0;
  elf_getshdrstrndx(file_.handle(), &names);
  std::optional<std::uint64_t> address;
  for_each_section(file_.handle(), [&](Elf_Scn* /*section*/, const GElf_Shdr& header) {
    const char* text = elf_strptr(file_.handle(), names, header.sh_name);
    address = text != nullptr && text == name ? header.sh_addr : address;
  });
  return address;
}

// Three addresses, of the instruction, of the section .stapsdt.base and of the semaphore. Then
// three strings: the provider, the name and the arguments.
std::optional<Marker> ProgramFile::parse_marker(std::string_view description) const {
  Cursor cursor(description);
  const auto next_address = [&] { return is_narrow_ ? cursor.u32() : cursor.u64(); };
  const auto [instruction, base, semaphore] =
      std::array{next_address(), next_address(), next_address()};
  // A tool that moves the sections does not rewrite the notes.
  const std::uint64_t shift = section_address(".stapsdt.base").value_or(base) - base;
  const std::vector<symbols::Segment> segments = file_.segments();
  const std::optional<std::uint64_t> offset = symbols::offset_of(segments, instruction + shift);
  if (!cursor || !offset) {
    return std::nullopt;
  }
  Marker marker = {std::string(cursor.c_string()),
                   std::string(cursor.c_string()),
                   *offset,
                   semaphore == 0 ? 0 : symbols::offset_of(segments, semaphore + shift).value_or(0),
                   {}};
  marker.arguments =
      parse_arguments(cursor.c_string(), [&, from = instruction + shift](std::string_view name) {
        const std::optional<std::uint64_t> address = variable_address(name);
        return address ? std::optional(static_cast<Word>(*address - from)) : std::nullopt;
      });
  return marker;
}

std::vector<std::string_view> ProgramFile::notes(std::string_view owner, std::uint32_t type) const {
  std::vector<std::string_view> bodies;
  for_each_section(file_.handle(), [&](Elf_Scn* section, const GElf_Shdr& header) {
    Elf_Data* data = header.sh_type == SHT_NOTE ? elf_getdata(section, nullptr) : nullptr;
    GElf_Nhdr note;
    std::size_t name = 0;
    std::size_t body = 0;
    for (std::size_t at = 0;
         data != nullptr && (at = gelf_getnote(data, at, &note, &name, &body)) > 0;) {
      const std::string_view bytes(static_cast<const char*>(data->d_buf), data->d_size);
      if (note.n_type == type && until_nul(bytes.substr(name, note.n_namesz)) == owner) {
        bodies.push_back(bytes.substr(body, note.n_descsz));
      }
    }
  });
  return bodies;
}

std::vector<Marker> ProgramFile::markers() const {
  std::vector<Marker> markers;
  for (const std::string_view note : notes("stapsdt", marker_note)) {
    if (std::optional<Marker> marker = parse_marker(note)) {
      markers.push_back(std::move(*marker));
    }
  }
  return markers;
}

}  // namespace dtq::live::user
