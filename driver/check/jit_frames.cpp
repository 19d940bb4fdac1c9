#include "driver/check/jit_frames.h"

#include <algorithm>
#include <utility>

namespace dtq::check {
namespace {

void rename_in_text(std::string& text) {
  constexpr std::string_view prefix = "perf-";
  for (std::size_t at = 0; (at = text.find(prefix, at)) != std::string::npos;) {
    at += prefix.size();
    const std::size_t end = std::min(text.find_first_not_of("0123456789", at), text.size());
    if (end > at && std::string_view(text).substr(end).starts_with(".map`")) {
      text.replace(at, end - at, "PID");
    }
  }
}

void rename_in(Value& value) {
  if (auto* text = std::get_if<std::string>(&value)) {
    rename_in_text(*text);
  } else if (auto* stack = std::get_if<Stack>(&value)) {
    std::ranges::for_each(stack->frames, rename_in_text);
  }
}

}  // namespace

void rename_jit_frames(Figures& figures) {
  for (auto old = std::exchange(figures.values, {}); !old.empty();) {
    auto entry = old.extract(old.begin());
    Cell renamed = entry.key();
    std::ranges::for_each(renamed.keys, rename_in);
    if (!figures.values.contains(renamed) && !old.contains(renamed)) {
      entry.key() = std::move(renamed);
    }
    figures.values.insert(std::move(entry));
  }
}

void rename_jit_frames(WeighedStacks& stacks) {
  stacks.change_paths([](std::string path) {
    rename_in_text(path);
    return path;
  });
}

}  // namespace dtq::check
