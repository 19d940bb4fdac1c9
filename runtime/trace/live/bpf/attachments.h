// Attaches the programs to tracepoints and to instructions of processes.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "runtime/trace/live/bpf/programs.h"
#include "runtime/trace/live/bpf/recipe_book.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::live::bpf {

// `index` is its place in the Request. Throws Error.
void attach_tracepoint(Programs& programs, const TracepointRequest& tracepoint, std::size_t index,
                       std::uint16_t recipe);

// One process's. Those of return probes are apart from the rest.
using UserLinks = std::array<std::vector<FileDescriptor>, 2>;
inline constexpr std::size_t return_links = 1;

// The sites are of one process. One that the kernel refuses gets a notice, since its probe will not
// fire.
void attach_user_sites(Programs& programs, std::span<const UserSite> sites, RecipeBook& recipes,
                       TraceReport& report, UserLinks& links);

}  // namespace dtq::live::bpf
