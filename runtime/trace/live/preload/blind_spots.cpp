#include "runtime/trace/live/preload/blind_spots.h"

#include <elf.h>
#include <fmt/format.h>
#include <libelf.h>

#include <filesystem>

#include "runtime/base/output/visible_text.h"
#include "runtime/trace/symbols/elf_file.h"

namespace dtq::live::preload {
namespace {

// A script has no ELF file, and the dynamic linker itself has no interpreter.
std::optional<std::string> obstacle_in(const std::string& path) {
  const std::optional<symbols::ElfFile> file = symbols::ElfFile::open(path);
  if (!file || std::filesystem::path(path).filename().string().starts_with("ld-")) {
    return std::nullopt;
  }
  if (file->has_section(".text") && !file->has_section(".interp")) {
    return "is statically linked, and so loads none; link it dynamically";
  }
  if (elf64_getehdr(file->handle()) == nullptr) {
    return "is a 32-bit program, which cannot load it";
  }
  return std::nullopt;
}

std::string some_of(const std::set<std::string>& names) {
  constexpr std::size_t most = 6;
  const auto end =
      std::next(names.begin(), static_cast<std::ptrdiff_t>(std::min(names.size(), most)));
  return fmt::format("`{}`{}", fmt::join(names.begin(), end, "`, `"),
                     names.size() > most ? fmt::format(" and {} more", names.size() - most) : "");
}

}  // namespace

std::optional<std::string> obstacle_to(Library library, const Target& target) {
  if (facts_of(library).image.empty()) {
    return "this dtq was built without Open MPI's headers, and so has no `mpi` provider";
  }
  const std::string origin =
      fmt::format("`{}` comes from a library that dtq preloads", facts_of(library).provider);
  if (target.command == nullptr) {
    return fmt::format("{}, which cannot be done to a running process; start the program with -c",
                       origin);
  }
  const std::optional<std::string> obstacle = obstacle_in(target.command->path());
  return obstacle ? std::optional(fmt::format("{}, but {} {}", origin,
                                              visible(target.command->path()), *obstacle))
                  : std::nullopt;
}

void BlindSpots::executed(std::int32_t pid, std::string_view program) {
  exited(pid);
  processes_[pid] = {visible(program)};
}

void BlindSpots::hear(std::int32_t pid, interpose::Happening happening,
                      const WrappedFunction& function) {
  const auto found = processes_.find(pid);
  const std::string program =
      found != processes_.end() ? found->second.program : fmt::format("process {}", pid);
  if (happening == interpose::on_load && found != processes_.end()) {
    found->second.has_loaded = true;
  } else if (happening == interpose::on_own_definition) {
    own_definitions_[program].emplace(function.name);
  } else if (happening == interpose::on_foreign_mpi) {
    with_foreign_mpi_.insert(program);
  }
}

void BlindSpots::exited(std::int32_t pid) {
  if (const auto process = processes_.extract(pid); process && !process.mapped().has_loaded) {
    without_library_.insert(process.mapped().program);
  }
}

void BlindSpots::finish() {
  while (!processes_.empty()) {
    exited(processes_.begin()->first);
  }
  if (!without_library_.empty()) {
    report_->add_notice(Notice::gap(
        "library-not-loaded",
        "the calls of {} are missing: a program does not load dtq's library if it is static, "
        "32-bit or another user's, or has lost LD_PRELOAD",
        some_of(without_library_)));
  }
  if (!with_foreign_mpi_.empty()) {
    report_->add_notice(Notice::gap("foreign-mpi",
                                    "the MPI calls of {} are missing: only Open MPI's are traced",
                                    some_of(with_foreign_mpi_)));
  }
  for (const auto& [program, functions] : own_definitions_) {
    report_->add_notice(Notice::gap("own-functions", "`{}` has its own {}, whose calls are missing",
                                    program, some_of(functions)));
  }
}

}  // namespace dtq::live::preload
