#include "runtime/trace/live/preload/wrapped_functions.h"

#include <array>
#include <ranges>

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

ProbeName WrappedFunction::probe_name(Happening happening) const {
  return {std::string(provider_of(library)), std::string(module_of(library)), std::string(name),
          std::string(kinds[happening].name)};
}

std::vector<std::string> WrappedFunction::parameter_names() const {
  std::vector<std::string> names;
  for (const auto word : std::views::split(parameters, ' ')) {
    names.emplace_back(word.begin(), word.end());
  }
  return names;
}

std::span<const WrappedFunction> wrapped_functions() {
  static const std::vector<WrappedFunction> table = make_table();
  return table;
}

std::string_view provider_of(Library library) {
  if (library == Library::locks) {
    return "plockstat";
  }
  return library == Library::mpi ? "mpi" : "libc";
}

std::string_view module_of(Library library) {
  return library == Library::mpi ? "libmpi.so" : "libc.so.6";
}

std::vector<std::string> lock_argument_types(Happening happening) {
  std::vector<std::string> types(1 + kinds[happening].numbers,
                                 happening == on_cond_block ? "uintptr_t" : "int");
  types[0] = "uintptr_t";
  return types;
}

}  // namespace dtq::live::preload
