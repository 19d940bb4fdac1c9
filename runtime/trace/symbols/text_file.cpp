#include "runtime/trace/symbols/text_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <charconv>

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

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string_view take_word(std::string_view& text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  const std::string_view word(text.begin(), std::ranges::find_if(text, is_blank));
  text.remove_prefix(word.size());
  text = {std::ranges::find_if_not(text, is_blank), text.end()};
  return word;
}

std::optional<std::uint64_t> parse_number(std::string_view text, int base) {
  text.remove_prefix(base == 16 && text.starts_with("0x") ? 2 : 0);
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (error != std::errc() || end != text.data() + text.size()) {
    return std::nullopt;
  }
  return number;
}

}  // namespace dtq::symbols
