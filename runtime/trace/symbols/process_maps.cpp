#include "runtime/trace/symbols/process_maps.h"

#include "runtime/trace/symbols/process_folder.h"
#include "runtime/trace/symbols/text_file.h"

namespace dtq::symbols {

// A line reads "7f12a000-7f12b000 r-xp 00026000 fe:01 1234   /usr/lib/libc.so.6".
std::vector<Mapping> parse_process_maps(std::string_view text) {
  std::vector<Mapping> mappings;
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = take_line(rest);
    const std::string_view range = take_word(line);
    if (take_word(line).find('x') == std::string_view::npos) {
      continue;
    }
    const auto start = parse_number(range.substr(0, range.find('-')), 16);
    const auto end = parse_number(range.substr(range.find('-') + 1), 16);
    const auto offset = parse_number(take_word(line), 16);
    take_word(line);
    const auto inode = parse_number(take_word(line), 10);
    if (start && end && offset && inode) {
      mappings.push_back({*start, *end - *start, *offset, std::string(line), "", *inode});
    }
  }
  return mappings;
}

std::vector<Mapping> read_process_maps(std::int32_t pid) {
  return parse_process_maps(read_text_file(process_folder(pid) + "/maps"));
}

}  // namespace dtq::symbols
