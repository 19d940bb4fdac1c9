// Files that are never seen half written. All of these throw Error.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <string_view>

#include "runtime/output/output_file.h"

namespace dtq::check {

// So that a mistyped path shows before a long run, and not after it.
void require_writable(const std::string& path);

// Writes a file beside `path`, and renames it once it is whole and on the disk. A symbolic link is
// followed, and a device or a pipe is simply written to. A new file gets `mode`, less the umask.
void replace_file(const std::string& path, mode_t mode,
                  const std::function<void(OutputFile&)>& write);
// The same, keeping the mode of a file that exists.
void replace_file(const std::string& path, std::string_view content);

// A file without a name on the file system of `path`, so that nothing can leave it behind.
FileDescriptor make_nameless_file(const std::string& path);

}  // namespace dtq::check
