// Attaches bpf/kernel/functions.h to kernel functions, by fentry and fexit.
//
// The kernel binds such a program to one function as it loads it. So libbpf loads ours once, as
// another kind that is attached to nothing, and what it made of it is loaded again for each probe.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/trace/live/bpf/programs.h"
#include "runtime/trace/live/bpf/recipe_book.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::live::bpf {

class FunctionPrograms {
 public:
  static constexpr const char* name = "on_function";

  // Comes before the Programs are loaded, and adds what the sites need to the last two.
  FunctionPrograms(std::span<const FunctionSite> sites, RecipeBook& recipes, Settings& settings);
  ~FunctionPrograms();

  // A site that the kernel refuses gets a notice. Throws Error if it refuses them all.
  void attach(Programs& programs, TraceReport& report);

  std::uint64_t count_skipped_runs() const;

 private:
  struct Original;

  // Gives the cause if the kernel refuses.
  std::optional<std::string> attach(std::size_t index, Programs& programs);

  std::span<const FunctionSite> sites_;
  std::vector<std::uint64_t> recipes_;
  std::unique_ptr<Original> original_;
  std::vector<FileDescriptor> copies_;
};

}  // namespace dtq::live::bpf
