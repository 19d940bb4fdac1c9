#include "runtime/trace/formats/kernel/frames.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "runtime/base/output/visible_text.h"
#include "runtime/trace/formats/kernel/scanning.h"

namespace dtq::kernel {
namespace {

void append_name(std::string& stack, std::string_view name) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~'; };
  if (std::ranges::all_of(name, is_plain)) {
    stack += name;
  } else {
    stack += visible(name);
  }
}

Symbol symbol_of(std::string_view frame) {
  Symbol symbol;
  take_suffix(frame, "\n");
  if (contains(frame, "`")) {
    symbol.module = take_until(frame, "`");
  }
  std::string_view function = frame;
  const std::string_view digits = take_suffix_while(function, is_hex_digit);
  if (take_suffix(function, "0x") && (function.empty() || take_suffix(function, "+"))) {
    symbol.offset = parse_as<std::uint64_t>(digits, 16).value_or(0);
    frame = function;
  }
  symbol.function = frame;
  return symbol;
}

std::int32_t owner_of(const ThreadIdentity& thread, AddressSpace space) {
  return space == AddressSpace::kernel ? 0 : thread.pid;
}

}  // namespace

void append_frame(std::string& stack, std::string_view module, std::string_view function,
                  std::uint64_t offset) {
  if (!module.empty()) {
    append_name(stack, module);
    stack += '`';
  }
  take_suffix(function, "+0x0");
  if (function.empty()) {
    fmt::format_to(std::back_inserter(stack), "{:#x}", offset);
  } else {
    append_name(stack, function);
  }
  stack += '\n';
}

void SampledSymbols::add(Time time, const ThreadIdentity& thread, AddressSpace space,
                         std::uint64_t address, std::string_view frame) {
  const Sample& sample =
      of_batch_.emplace_back(Sample{time, {owner_of(thread, space), address}, symbol_of(frame)});
  latest_[sample.key] = sample.symbol;
}

const Symbol* SampledSymbols::find(const Row& row, AddressSpace space,
                                   std::uint64_t address) const {
  const Key key = {owner_of(row.thread, space), address};
  for (const Sample& sample : std::ranges::equal_range(of_batch_, row.time, {}, &Sample::time)) {
    if (sample.key == key) {
      return &sample.symbol;
    }
  }
  const auto found = latest_.find(key);
  return found == latest_.end() ? nullptr : &found->second;
}

}  // namespace dtq::kernel
