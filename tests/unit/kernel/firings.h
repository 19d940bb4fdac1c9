// Shows what a kernel trace fires as lines of text, which a test can compare at a glance.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/read_trace.h"

namespace dtq::test {

// Reads a trace with this content. `probes` is "PROVIDER" or "PROVIDER:NAME", with commas between
// several. A field's name that begins with `$` is that of a string.
ReadTrace read_content(std::string_view content, std::string_view probes,
                       const std::vector<std::string>& fields = {},
                       const ReadOptions& options = {});
ReadTrace read_path(const std::string& path, std::string_view probes,
                    const std::vector<std::string>& fields = {}, const ReadOptions& options = {});

// A line for each firing: "MODULE:FUNCTION:NAME EXECNAME PID/TID", without the empty parts and
// "vmlinux", and then the fields that it has, in alphabetical order and without "args->".
std::string firings_of(const ReadTrace& trace);

// Each loss as the user sees it, without the input's name.
std::string losses_of(const ReadTrace& trace);

}  // namespace dtq::test
