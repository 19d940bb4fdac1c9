// Files that are never seen half written. All of these throw Error.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/output/output_file.h"

namespace dtq {

// Whether it can only be written to as it is, as a device or a pipe.
bool is_stream(const std::string& path);

// A file beside another, which is removed unless it takes that one's place. A symbolic link is
// followed.
class Draft {
 public:
  Draft(const std::string& path, mode_t mode);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  FileDescriptor duplicate() const;
  void commit() const;
  // It then stays under its own name, unless it is committed.
  void keep() { is_kept_ = true; }
  // For the user, of one that is kept in place of being committed.
  std::string whereabouts() const;

 private:
  std::string path_;
  std::filesystem::path target_;
  std::filesystem::path name_;
  FileDescriptor file_;
  bool is_kept_ = false;
};

// If the output is one of the inputs by any name, or is in one that is a folder. `-` is a standard
// stream, and so is an empty `output`.
void refuse_to_overwrite(const std::vector<std::string>& inputs, const std::string& output);

// So that a mistyped path shows before a long run, and not after it.
void require_writable(const std::string& path);

// The same, and that a file which is there is empty or begins with `magic`, as each `kind` does.
void require_own_kind(const std::string& path, std::string_view magic, std::string_view kind);

// Writes a file beside `path`, and renames it once it is whole and on the disk. A symbolic link is
// followed, and a device or a pipe is simply written to. A new file gets `mode`, less the umask.
void replace_file(const std::string& path, mode_t mode,
                  const std::function<void(OutputFile&)>& write);
// The same, keeping the mode of a file that exists.
void replace_file(const std::string& path, std::string_view content);

// A file without a name on the file system of `path`, so that nothing can leave it behind.
FileDescriptor make_nameless_file(const std::string& path);

}  // namespace dtq
