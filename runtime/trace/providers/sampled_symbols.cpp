#include "runtime/trace/providers/sampled_symbols.h"

#include <algorithm>
#include <string_view>

#include "runtime/base/input/scanning.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/frame_address.h"

namespace dtq {
namespace {

Symbol symbol_of(std::string_view frame) {
  Symbol symbol;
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

}  // namespace

void SampledSymbols::add(const Event& sample, const Moment& moment) {
  if (const std::string_view frame = sample.text(sampled_frame_part); !frame.empty()) {
    const Key key = {sample.header.has(in_kernel_mode) ? 0 : moment.thread.pid,
                     sample.word(measure_ip)};
    if (!is_frame_address(key.second)) {
      latest_[key] = of_batch_.emplace_back(moment.time, key, symbol_of(frame)).symbol;
    } else if (!latest_.contains(key)) {
      latest_[key] = symbol_of(frame);
    }
  }
}

const Symbol* SampledSymbols::find(const Row& row, AddressSpace space,
                                   std::uint64_t address) const {
  const Key key = {space == AddressSpace::kernel ? 0 : row.thread.pid, address};
  for (const Sample& sample : std::ranges::equal_range(of_batch_, row.time, {}, &Sample::time)) {
    if (sample.key == key) {
      return &sample.symbol;
    }
  }
  const auto found = latest_.find(key);
  return found == latest_.end() ? nullptr : &found->second;
}

}  // namespace dtq
