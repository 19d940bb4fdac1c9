#include "driver/formats/folded_writer.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace dtq {
namespace {

// Flame graph tools take a line that ends in two numbers for one with two counts.
std::string last_frame_closed(std::string path) {
  const std::size_t space = path.find_last_not_of("0123456789.");
  if (space != std::string::npos && path[space] == ' ') {
    const std::size_t first = path.find_last_not_of(' ', space) + 1;
    path.replace(first, space + 1 - first, space + 1 - first, '_');
  }
  return path;
}

// The tools read no exponent.
std::string count_text(const Amount& amount) {
  if (!amount.is_real()) {
    return amount.text();
  }
  std::array<char, 400> digits;
  return {digits.data(),
          std::to_chars(digits.begin(), digits.end(), amount.real(), std::chars_format::fixed).ptr};
}

}  // namespace

std::string folded(std::string path) {
  std::ranges::replace(path, ';', ':');
  std::ranges::replace(path, frame_separator, ';');
  return path;
}

void write_folded(std::vector<WeighedStacks>&& all, OutputFile& output,
                  const Messenger& /*messenger*/) {
  for (WeighedStacks& stacks : all) {
    // Two kinds of number must not be added up.
    const std::string root = all.size() > 1 ? folded(stacks.owner) + ';' : "";
    stacks.change_paths(folded);
    for (const auto& [path, total] : stacks.weights) {
      append(output.text(), "{}{} {}\n", root, last_frame_closed(path), count_text(total));
      output.flush_if_large();
    }
  }
}

}  // namespace dtq
