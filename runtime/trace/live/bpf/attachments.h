// Attaches the programs to tracepoints and to instructions of processes.
#pragma once

#include <span>
#include <string>

#include "runtime/trace/live/bpf/programs.h"
#include "runtime/trace/live/bpf/recipe_book.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::live::bpf {

// `index` is its place in the Request. Throws Error.
void attach_tracepoint(Programs& programs, const TracepointRequest& tracepoint, std::size_t index,
                       std::uint16_t recipe);

// A site that the kernel refuses gets a notice, since its probe will not fire.
void attach_user_sites(Programs& programs, const std::string& program,
                       std::span<const UserSite> sites, RecipeBook& recipes, TraceReport& report);

}  // namespace dtq::live::bpf
