#include "runtime/trace/symbols/text_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>

namespace dtq::symbols {

FileDescriptor open_regular_file(const std::string& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return {};
  }
  return FileDescriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
}

std::string read_text_file(const std::string& path, std::uint64_t offset) {
  const FileDescriptor file = open_regular_file(path);
  std::string text;
  if (!file || (offset != 0 && lseek(file.get(), static_cast<off_t>(offset), SEEK_SET) < 0)) {
    return text;
  }
  std::array<char, 16 << 10> buffer;
  for (ssize_t size = 0; (size = read(file.get(), buffer.data(), buffer.size())) > 0;) {
    text.append(buffer.data(), size);
  }
  return text;
}

}  // namespace dtq::symbols
