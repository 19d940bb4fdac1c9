#pragma once

#include <cstdint>
#include <string>

namespace dtq::symbols {

// The folder of /proc that shows a process's memory, files and directories. /proc/PID shows none
// once the first thread has ended, and then this is the folder of the oldest one that lives.
std::string process_folder(std::int32_t pid);

}  // namespace dtq::symbols
