// The sites that can be known before any of them is reached, from the notes in a target's files.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/trace/live/app/description.h"
#include "runtime/trace/live/backend.h"

namespace dtq::live::app {

// Those in the files that the process has loaded.
std::vector<Description> loaded_sites(std::int32_t pid);

// For a process, also those of its descendants. For a command, those of the program and its
// libraries, and of any file that its arguments name, since it may be a shell or load a plug-in.
std::vector<Description> expected_sites(const Target& target);

}  // namespace dtq::live::app
