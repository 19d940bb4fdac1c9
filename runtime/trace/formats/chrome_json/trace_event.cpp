#include "runtime/trace/formats/chrome_json/trace_event.h"

#include <fmt/core.h>

namespace dtq::chrome {

TraceEvent::TraceEvent(records::FieldTable& table)
    : table_(&table),
      phase_(*table.add("ph")),
      category_(*table.add("cat")),
      name_(*table.add("name")),
      pid_(*table.add("pid")),
      tid_(*table.add("tid")),
      time_(*table.add("ts")),
      duration_(*table.add("dur")),
      id_(*table.add("id")),
      local_id_(*table.add("id2.local")),
      global_id_(*table.add("id2.global")),
      scope_(*table.add("scope")),
      given_name_(*table.add("args.name")) {}

std::vector<records::FieldId> TraceEvent::fields() const {
  return {phase_,    category_, name_,     pid_,       tid_,  time_,
          duration_, id_,       local_id_, global_id_, scope_};
}

std::optional<Phase> TraceEvent::phase() const {
  const std::string_view letter = (*table_)[phase_].text;
  if (letter.size() != 1) {
    return std::nullopt;
  }
  switch (letter[0]) {
    case 'X':
      return Phase::complete;
    case 'B':
      return Phase::begin;
    case 'E':
      return Phase::end;
    case 'b':
    case 'S':
      return Phase::async_begin;
    case 'e':
    case 'F':
      return Phase::async_end;
    case 'i':
    case 'I':
    case 'R':
    case 'n':
    case 'T':
    case 'p':
      return Phase::instant;
    case 'C':
      return Phase::counter;
    case 'M':
      return Phase::metadata;
    default:
      return Phase::other;
  }
}

// The file counts microseconds. The limit leaves room to add two times and shift them.
std::optional<std::int64_t> TraceEvent::nanoseconds(records::FieldId field) const {
  constexpr Wide limit = Wide{1} << 62;
  const std::optional<records::Number> number = to_number((*table_)[field], 3);
  if (!number || number->value >= limit || number->value <= -limit) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(number->value);
}

std::string_view TraceEvent::id() const {
  for (const records::FieldId field : {id_, local_id_, global_id_}) {
    if ((*table_)[field]) {
      return (*table_)[field].text;
    }
  }
  return {};
}

std::string TraceEvent::async_tree() const {
  const std::string_view process = (*table_)[local_id_] ? pid().text : "";
  return fmt::format("{}\n{}\n{}\n{}", category(), (*table_)[scope_].text, process, id());
}

}  // namespace dtq::chrome
