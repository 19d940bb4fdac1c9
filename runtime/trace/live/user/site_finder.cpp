#include "runtime/trace/live/user/site_finder.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "runtime/base/glob.h"
#include "runtime/trace/live/user/processor.h"

namespace dtq::live::user {
namespace {

using symbols::ElfFunction;

// A return probe replaces the return address. These have none, or read it, or return twice.
constexpr auto unsafe_returns = std::to_array<const char*>(
    {"_start", "*setjmp*", "*vfork", "*[gs]etcontext", "*swapcontext", "*clone", "*clone3",
     "dlopen", "dlmopen", "dlsym", "dlvsym", "_dl_runtime_resolve*", "_dl_start_user", "__restore*",
     "_Unwind_*", "__cxa_*throw*", "*mcount*", "__fentry__"});

class FunctionSites {
 public:
  FunctionSites(const ProbeName& pattern, const std::string& module, ProgramFile& file,
                TraceReport& report)
      : pattern_(pattern), module_(module), file_(file), report_(report) {}

  // Of the names for one function, the first that matches stands for it.
  std::vector<Site> find() {
    std::optional<std::uint64_t> last_offset;
    for (const ElfFunction& function : file_.functions()) {
      const std::string name =
          pattern_.function.starts_with("_Z") ? function.name : probe_function_of(function);
      // The compiler's cold part of a function is jumped to, not called.
      if (function.file_offset != last_offset && glob_matches(pattern_.function, name) &&
          function.name.find(".cold") == std::string::npos) {
        last_offset = function.file_offset;
        add(function, name);
      }
    }
    return std::move(sites_);
  }

 private:
  void add(const ElfFunction& function, const std::string& name) {
    std::optional<std::uint64_t> offset = function.file_offset;
    if (function.is_indirect) {
      // A glob finds the variants under their own names, if they have any.
      offset = is_literal(pattern_.function) ? file_.resolve_indirect(function.name) : std::nullopt;
    }
    if (!offset) {
      leave_out("indirect functions, whose code is chosen as the program starts");
      return;
    }
    if (glob_matches(pattern_.name, "entry")) {
      sites_.push_back({{"pid", module_, name, "entry"}, *offset, 0, false, entry_arguments_});
    }
    if (glob_matches(pattern_.name, "return")) {
      add_return(function, name, *offset);
    }
  }

  void add_return(const ElfFunction& function, const std::string& name, std::uint64_t offset) {
    const auto is_it = [&](const char* glob) {
      return function.name == name && glob_matches(glob, name);
    };
    if (!allows_returns_ || std::ranges::any_of(unsafe_returns, is_it)) {
      leave_out(
          allows_returns_
              ? "the returns of functions that need their return address, such as setjmp and dlopen"
              : "returns, which a Go program does not survive");
      return;
    }
    sites_.push_back({{"pid", module_, name, "return"}, offset, 0, true, return_arguments_});
  }

  void leave_out(std::string_view what) {
    report_.add_notice(Notice::remark("functions-left-out", "in {}, `{}` leaves out {}", module_,
                                      pattern_.text(), what));
  }

  const ProbeName& pattern_;
  const std::string& module_;
  ProgramFile& file_;
  TraceReport& report_;
  bool allows_returns_ = file_.allows_return_probes();
  Arguments entry_arguments_ = entry_arguments(file_.is_narrow());
  Arguments return_arguments_ = return_arguments(file_.is_narrow());
  std::vector<Site> sites_;
};

// C has no dash in a name, so two underscores stand for one.
std::string with_dashes(std::string name) {
  for (std::size_t at = 0; (at = name.find("__", at)) != std::string::npos;) {
    name.replace(at, 2, "-");
  }
  return name;
}

std::vector<Site> marker_sites(const ProbeName& pattern, const std::string& module,
                               ProgramFile& file) {
  std::vector<Site> sites;
  for (Marker& marker : file.markers()) {
    if (marker.provider.starts_with(stem_of(pattern.provider))) {
      const bool keeps_spelling = pattern.name.find("__") != std::string::npos;
      sites.push_back({{marker.provider, module, file.function_at(marker.offset),
                        keeps_spelling ? marker.name : with_dashes(marker.name)},
                       marker.offset,
                       marker.semaphore_offset,
                       false,
                       std::move(marker.arguments)});
    }
  }
  return sites;
}

class ExitFinder {
 public:
  ExitFinder(ProgramFile& file, std::uint64_t entry)
      : file_(file), code_(file.bytes()), entry_(entry) {}

  std::optional<std::vector<FunctionExit>> find() {
    for (pending_ = {entry_}; !pending_.empty();) {
      const std::uint64_t start = pending_.back();
      pending_.pop_back();
      // Only all of a function has the cases of its switches and its handlers of exceptions.
      const symbols::ElfFunction* function = file_.function_around(start);
      if (function != nullptr ? !read(function->file_offset, function->file_offset + function->size)
                              : !read(start, std::nullopt)) {
        return std::nullopt;
      }
    }
    return std::move(exits_);
  }

 private:
  // Without an end, as far as the code can run on.
  bool read(std::uint64_t start, std::optional<std::uint64_t> end) {
    using enum Instruction::Kind;
    // A switch adds an offset from a table to an address, and jumps there.
    std::optional<std::int64_t> last_sum;
    for (std::uint64_t at = start; (!end || at < *end) && seen_.insert(at).second;) {
      const std::optional<Instruction> next =
          at < code_.size() ? decode(code_.substr(at), file_.is_narrow()) : std::nullopt;
      if (!next) {
        return false;
      }
      if (next->kind == return_to_caller) {
        exits_.push_back({at, false, start != entry_ || !end});
      } else if (next->kind == branch || next->kind == jump) {
        pending_.push_back(at + next->operand);
      } else if (next->kind == computed_jump && next->operand != last_sum) {
        exits_.push_back({at, true, at != entry_});
      } else if (next->kind == sum) {
        last_sum = next->operand;
      }
      if (!end && !next->runs_on()) {
        break;
      }
      at += next->size;
    }
    return true;
  }

  ProgramFile& file_;
  std::string_view code_;
  std::uint64_t entry_;
  std::vector<std::uint64_t> pending_;
  std::set<std::uint64_t> seen_;
  std::vector<FunctionExit> exits_;
};

}  // namespace

std::string stem_of(const std::string& provider) {
  const std::string start = provider.substr(0, provider.find_first_of("*?[\\"));
  return start.substr(0, start.find_last_not_of("0123456789") + 1);
}

bool is_pid_provider(const std::string& provider) {
  return stem_of(provider) == "pid" && provider != "pid";
}

bool is_c_library(const std::string& module) {
  return module.starts_with("libc.so") || module.starts_with("libc-") ||
         module.starts_with("ld-musl");
}

// calloc() and others end by jumping to one of the last two kinds, so their exits have no result.
bool never_throws(const ProbeName& probe) {
  return is_c_library(probe.module) &&
         std::ranges::any_of(std::array{"*alloc", "*memalign", "mem*", "str*"},
                             [&](const char* glob) { return glob_matches(glob, probe.function); });
}

// The linker calls an empty function for a debugger's sake, before and after it maps libraries and
// before it runs any of their code. The C library makes all its processes through a few functions,
// of which some have several versions.
std::vector<StopSite> find_stops(const std::string& module, ProgramFile& file, bool with_births) {
  const bool is_static = file.interpreter().empty() && module.find(".so") == std::string::npos;
  std::map<std::uint64_t, Stop> stops;
  if (const auto offset =
          module.starts_with("ld-") ? file.find_function("_dl_debug_state") : std::nullopt) {
    stops[*offset] = Stop::after_mapping;
  }
  if (with_births && (is_static || is_c_library(module))) {
    const std::set<std::string_view> names = {file.find_function("_Fork") ? "_Fork" : "fork",
                                              "vfork", "posix_spawn", "posix_spawnp", "execve"};
    for (const ElfFunction& function : file.functions()) {
      if (names.contains(function.name)) {
        stops[function.file_offset] = Stop::before_birth;
      }
    }
  }
  std::vector<StopSite> sites;
  sites.reserve(stops.size());
  for (const auto& [offset, stop] : stops) {
    sites.push_back({offset, stop});
  }
  return sites;
}

std::vector<Site> find_sites(const ProbeName& pattern, const std::string& module, ProgramFile& file,
                             TraceReport& report) {
  if (!pattern_matches({"", pattern.module, "", ""}, {"", module, "", ""})) {
    return {};
  }
  return is_pid_provider(pattern.provider) ? FunctionSites(pattern, module, file, report).find()
                                           : marker_sites(pattern, module, file);
}

std::optional<std::vector<FunctionExit>> find_exits(ProgramFile& file, std::uint64_t offset) {
  return ExitFinder(file, offset).find();
}

}  // namespace dtq::live::user
