#include "runtime/trace/formats/perfetto/compact_sched.h"

#include <array>

#include "runtime/trace/formats/perfetto/message.h"

namespace dtq::perfetto {
namespace {

std::uint64_t take_cell(std::string_view& column) {
  if (column.empty()) {
    throw Damage("compact scheduling events whose columns differ in length");
  }
  return take_varint(column);
}

}  // namespace

void CompactSched::Columns::advance() {
  has_next = !gaps.empty() || !tids.empty();
  time += has_next ? take_cell(gaps) : 0;
}

CompactSched::CompactSched(std::string_view message) {
  constexpr std::uint32_t intern_table = 5;
  // By their fields.
  const auto columns = std::to_array<std::string_view*>(
      {nullptr, &switches_.gaps, &switches_.details, &switches_.tids, &switches_.priorities,
       nullptr, &switches_.names, &wakings_.gaps, &wakings_.tids, &wakings_.details,
       &wakings_.priorities, &wakings_.names});
  visit_fields(message, [&](const ProtoField& field) {
    if (field.tag == intern_table) {
      names_.push_back(field.bytes);
    } else if (field.tag < columns.size()) {
      *columns[field.tag] = field.bytes;
    }
  });
  switches_.advance();
  wakings_.advance();
}

std::optional<CompactSched::Entry> CompactSched::next_until(std::uint64_t time) {
  // A task that is woken and run at one time is woken first.
  const bool is_switch =
      switches_.has_next && (!wakings_.has_next || switches_.time < wakings_.time);
  Columns& columns = is_switch ? switches_ : wakings_;
  if (!columns.has_next || columns.time > time) {
    return std::nullopt;
  }
  const std::uint64_t name = take_cell(columns.names);
  if (name >= names_.size()) {
    throw Damage("a compact scheduling event whose task has no name");
  }
  const Entry entry = {is_switch,
                       columns.time,
                       static_cast<std::int32_t>(take_cell(columns.tids)),
                       static_cast<std::int32_t>(take_cell(columns.priorities)),
                       names_[name],
                       static_cast<std::int64_t>(take_cell(columns.details))};
  columns.advance();
  return entry;
}

}  // namespace dtq::perfetto
