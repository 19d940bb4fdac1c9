#include "runtime/trace/live/preload/libraries.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/input/cursor.h"

// See runtime/inprocess/interpose/build.cmake.
extern "C" {
extern const char dtq_locks_image[], dtq_memory_image[], dtq_files_image[], dtq_mpi_image[];
extern const unsigned long dtq_locks_image_size, dtq_memory_image_size, dtq_files_image_size,
    dtq_mpi_image_size;
}

namespace dtq::live::preload {
namespace {

using namespace interpose;

struct Kind {
  std::string_view name;
  // After the lock itself.
  std::size_t numbers;
};

// In the order of Happening.
constexpr std::array<Kind, probe_count> kinds = {{
    {"entry", 0},       {"return", 0},        {"mutex-acquire", 2}, {"mutex-release", 1},
    {"mutex-block", 0}, {"mutex-blocked", 1}, {"mutex-spin", 0},    {"mutex-spun", 2},
    {"mutex-busy", 0},  {"mutex-error", 1},   {"rw-acquire", 1},    {"rw-release", 1},
    {"rw-block", 1},    {"rw-blocked", 2},    {"rw-busy", 1},       {"rw-error", 2},
    {"cond-block", 1},  {"cond-blocked", 1},  {"cond-signal", 0},   {"cond-broadcast", 0},
}};

std::vector<WrappedFunction> make_table() {
  using Probes = std::vector<Happening>;
  const Probes mutex_waits = {on_mutex_spin,    on_mutex_spun,    on_mutex_block,
                              on_mutex_blocked, on_mutex_acquire, on_mutex_error};
  const Probes mutex_tries = {on_mutex_acquire, on_mutex_busy, on_mutex_error};
  const Probes mutex_releases = {on_mutex_release, on_mutex_error};
  const Probes spinlock_waits = {on_mutex_spin, on_mutex_spun, on_mutex_acquire};
  const Probes rwlock_waits = {on_rw_block, on_rw_blocked, on_rw_acquire, on_rw_error};
  const Probes rwlock_tries = {on_rw_acquire, on_rw_busy, on_rw_error};
  const Probes rwlock_releases = {on_rw_release, on_rw_error};
  const Probes cond_waits = {on_mutex_release, on_cond_block, on_cond_blocked, on_mutex_acquire,
                             on_mutex_error};
  const Probes cond_signals = {on_cond_signal};
  const Probes cond_broadcasts = {on_cond_broadcast};
  const Probes calls = {on_entry, on_return};
#define DTQ_LOCK(name, probes) {in_##name, #name, Library::locks, probes},
#define DTQ_MEMORY(name, parameters) {in_##name, #name, Library::memory, calls, parameters},
#define DTQ_FILE(name, parameters) {in_##name, #name, Library::files, calls, parameters},
#define DTQ_MPI(name) {in_##name, #name, Library::mpi, calls, "rank peer tag bytes"},
  return {DTQ_LOCK_FUNCTIONS(DTQ_LOCK) DTQ_MEMORY_FUNCTIONS(DTQ_MEMORY) DTQ_FILE_FUNCTIONS(DTQ_FILE)
              DTQ_MPI_FUNCTIONS(DTQ_MPI)};
}

}  // namespace

const LibraryFacts& facts_of(Library library) {
  static const std::array<LibraryFacts, 4> table = {{
      {"plockstat", "libc.so.6", "libdtq-locks.so", {dtq_locks_image, dtq_locks_image_size}},
      {"libc", "libc.so.6", "libdtq-memory.so", {dtq_memory_image, dtq_memory_image_size}},
      {"libc", "libc.so.6", "libdtq-files.so", {dtq_files_image, dtq_files_image_size}},
      {"mpi", "libmpi.so", "libdtq-mpi.so", {dtq_mpi_image, dtq_mpi_image_size}},
  }};
  return table[static_cast<std::size_t>(library)];
}

ProbeName WrappedFunction::probe_name(Happening happening) const {
  return {facts_of(library).provider, facts_of(library).module, std::string(name),
          std::string(kinds[happening].name)};
}

std::span<const WrappedFunction> wrapped_functions() {
  static const std::vector<WrappedFunction> table = make_table();
  return table;
}

std::vector<std::string> lock_argument_types(Happening happening) {
  std::vector<std::string> types(1 + kinds[happening].numbers,
                                 happening == on_cond_block ? "uintptr_t" : "int");
  types[0] = "uintptr_t";
  return types;
}

LibraryFile::LibraryFile(Library library, const interpose::Settings& settings) {
  const LibraryFacts& facts = facts_of(library);
  // A dtq that has capabilities from its file keeps its descriptors even from its own user.
  is_on_disk_ = getauxval(AT_SECURE) != 0 || prctl(PR_GET_DUMPABLE) != 1;
  if (is_on_disk_) {
    path_ = fmt::format("/tmp/{}.XXXXXX", facts.file_name);
    file_ = FileDescriptor(mkostemp(path_.data(), O_CLOEXEC));
  } else {
    file_ = FileDescriptor(memfd_create(facts.file_name, MFD_CLOEXEC));
    path_ = fmt::format("/proc/{}/fd/{}", getpid(), file_.get());
  }
  std::string bytes(facts.image);
  bytes.replace(bytes.find(DTQ_SETTINGS_MARK), sizeof settings, bytes_of(settings));
  errno = file_ ? ENOSPC : errno;
  if (!file_ || !std::cmp_equal(write(file_.get(), bytes.data(), bytes.size()), bytes.size())) {
    const std::string cause = std::strerror(errno);
    if (file_ && is_on_disk_) {
      unlink(path_.c_str());
    }
    throw Error(fmt::format("cannot make the library for `{}`: {}", facts.provider, cause));
  }
}

LibraryFile::~LibraryFile() {
  if (is_on_disk_) {
    unlink(path_.c_str());
  }
}

}  // namespace dtq::live::preload
