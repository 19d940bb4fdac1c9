#include "runtime/trace/formats/strace/plain_calls.h"

#include <limits>

#include "runtime/trace/formats/strace/log_parser.h"

namespace dtq::strace {

[[gnu::always_inline]] inline const Call* PlainCalls::parse(std::string_view line,
                                                            Record& record) const {
  if (line.size() > std::numeric_limits<std::uint16_t>::max() ||
      parse_record(line, record) != Match::whole || !record.is_call() ||
      record.leader.layout != layout_) {
    return nullptr;
  }
  record.call = calls_->find(record.name);
  return record.call != nullptr && !is_cut_by_own_data(record, line) ? record.call : nullptr;
}

void PlainCalls::decode(const WholeLines& lines) {
  if (lines_.size() < lines.size()) {
    lines_.resize(lines.size());
  }
  Record record;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::string_view line = lines[index];
    const auto part = [&](std::string_view text) {
      return Part{static_cast<std::uint16_t>(text.empty() ? 0 : text.data() - line.data()),
                  static_cast<std::uint16_t>(text.size())};
    };
    // An unfinished call has none.
    record.remark = {};
    const Call* call = parse(line, record);
    if (call == nullptr) [[unlikely]] {
      lines_[index].call = nullptr;
      continue;
    }
    lines_[index] = {.call = call,
                     .stamp = record.leader.stamp,
                     .since_previous_line = record.leader.since_previous_line,
                     .duration = record.duration.value_or(0),
                     .result = record.result,
                     .tid = record.leader.tid,
                     .thread_name = part(record.leader.thread_name),
                     .arguments = part(record.arguments),
                     .error = part(record.error),
                     .remark = part(record.remark),
                     .kind = record.kind,
                     .ending = record.ending,
                     .has_last_argument = record.has_last_argument,
                     .has_duration = record.duration.has_value()};
  }
}

}  // namespace dtq::strace
