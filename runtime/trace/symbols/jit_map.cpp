#include "runtime/trace/symbols/jit_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/base/clock.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/trace/symbols/process_maps.h"
#include "runtime/trace/symbols/text_file.h"

namespace dtq::symbols {
namespace {

// The pid that a process knows itself by is the last of its "NSpid:" line.
std::string own_pid_of(std::int32_t pid) {
  const std::string status = read_text_file(fmt::format("/proc/{}/status", pid));
  std::string_view rest = status;
  rest.remove_prefix(std::min(rest.find("NSpid:"), rest.size()));
  std::string_view line = take_until(rest, "\n");
  return line.empty() ? std::to_string(pid) : std::string(take_last_word(line));
}

std::optional<std::uint64_t> take_hexadecimal(std::string_view& line) {
  std::string_view word = take_word(line);
  take_while(line, is_blank);
  take(word, "0x");
  return parse_as<std::uint64_t>(word, 16);
}

}  // namespace

JitMap::JitMap(std::int32_t pid, Processes processes)
    : processes_(processes), outer_path_(fmt::format("/tmp/perf-{}.map", pid)) {
  if (processes == Processes::live) {
    inner_path_ = fmt::format("{}/root/tmp/perf-{}.map", process_folder(pid), own_pid_of(pid));
  }
}

void JitMap::read_more() {
  read_at_ = read_clock(CLOCK_MONOTONIC);
  const std::string text =
      read_text_file(open_regular_file(inner_path_) ? inner_path_ : outer_path_, bytes_read_);
  std::string_view rest = text;
  if (processes_ == Processes::live) {
    rest = rest.substr(0, rest.rfind('\n') + 1);  // the last line may be half written
  }
  bytes_read_ += rest.size();
  while (!rest.empty()) {
    std::string_view line = take_until(rest, "\n");
    const std::optional<std::uint64_t> start = take_hexadecimal(line);
    const std::optional<std::uint64_t> size = take_hexadecimal(line);
    if (start && size && !line.empty()) {
      add(*start, {*size, visible(line)});
    }
  }
}

// A function replaces those whose memory it takes.
void JitMap::add(std::uint64_t start, Extent function) {
  auto next = functions_.lower_bound(start);
  while (next != functions_.end() && next->first - start < function.size) {
    next = functions_.erase(next);
  }
  functions_.insert_or_assign(start, std::move(function));
}

std::optional<Symbol> JitMap::find(Time time, std::uint64_t address) {
  if (!read_at_ || (processes_ == Processes::live && time > *read_at_)) {
    read_more();
  }
  if (const auto* function = extent_at(functions_, address)) {
    return Symbol{"[jit]", function->second.name, address - function->first};
  }
  return std::nullopt;
}

}  // namespace dtq::symbols
