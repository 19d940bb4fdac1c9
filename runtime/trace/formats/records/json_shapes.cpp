#include "runtime/trace/formats/records/json_shapes.h"

#include <algorithm>

#include "runtime/base/input/byte_vector.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/records/json_extent.h"
#include "runtime/trace/formats/records/value.h"

namespace dtq::records {
namespace {

// Keys can be data, so shapes have no natural end. These keep a failed match short.
constexpr std::size_t max_steps = 4096;
constexpr std::size_t max_choices = 32;
constexpr std::size_t max_step_text = 512;

// Each skip_ function gives the end of a value, or null for one that is left to the parser.

// Here a string ends, or has an escape, a control character or a byte beyond ASCII.
ByteVector interrupts_string(ByteVector bytes) {
  return (bytes == '"') | (bytes == '\\') | (bytes < ' ');
}

[[gnu::always_inline]] inline const char* skip_string(const char* start, const char* end,
                                                      bool may_have_escapes) {
  const char* stop = find_byte(start + 1, end, interrupts_string);
  if (stop < end && *stop == '"') [[likely]] {
    return stop + 1;
  }
  const char* after = find_json_end(start, end);
  return after == nullptr || may_have_escapes || !contains({stop, after}, "\\") ? after : nullptr;
}

// A number, true, false or null, or any other word that a program may put there, such as NaN.
[[gnu::always_inline]] inline const char* skip_bare(const char* start, const char* end) {
  const char* stop = find_byte(start, end, [](ByteVector bytes) {
    const ByteVector lower = bytes | 0x20;
    const ByteVector is_in_number = (bytes >= '+') & (bytes <= '9') & (bytes != ',');
    return ~(is_in_number | ((lower >= 'a') & (lower <= 'z')));
  });
  return stop != start ? stop : nullptr;
}

[[gnu::always_inline]] inline const char* skip_value(const char* at, const char* end,
                                                     bool is_wanted) {
  if (at >= end) [[unlikely]] {
    return nullptr;
  }
  if (*at == '"') {
    return skip_string(at, end, !is_wanted);
  }
  if (*at == '{' || *at == '[') [[unlikely]] {
    return is_wanted ? nullptr : find_json_end(at, end);
  }
  return skip_bare(at, end);
}

[[gnu::always_inline]] inline void set_field(FieldId field, std::string_view token,
                                             FieldTable& record) {
  if (token[0] == '"') {
    record.set(field, {Value::Kind::quoted, {token.data() + 1, token.size() - 2}});
  } else if (token != "null") {
    record.set(field, {Value::Kind::bare, token});
  }
}

// The parser lets some nonsense pass after a value that is not wanted, and then the kind of that
// value matters.
bool begins_as_after_value(std::string_view text) {
  take_while(text, is_space);
  return text.starts_with(',') || text.starts_with('}') || text.starts_with(']');
}

}  // namespace

inline bool JsonShapes::is_at(const Step& step, const char* at, const char* end) const {
  if ((match_bits(load_vector(at) != step.head) & step.head_bits) != 0) {
    return false;
  }
  return step.text_size <= sizeof step.head ||
         (step.text_size <= end - at && is_same_name({at, step.text_size}, text_of(step)));
}

std::size_t JsonShapes::match(std::string_view text, FieldTable& table) const {
  table.begin_record(text);
  const char* at = text.data();
  const char* const end = at + text.size();
  for (StepIndex index = steps_.empty() ? no_step : 0; index != no_step;) {
    const Step& step = steps_[index];
    index = step.other;
    if (!is_at(step, at, end)) {
      continue;
    }
    const char* value = at + step.text_size;
    if (step.is_last) {
      return value <= end ? value - text.data() : 0;
    }
    if (const char* after = skip_value(value, end, step.field != unwanted)) {
      if (step.field != unwanted) {
        set_field(step.field, {value, after}, table);
      }
      at = after;
      index = step.next;
    }
  }
  return 0;
}

// Among the choices after `previous`, which is no_step at the start of a record.
JsonShapes::StepIndex JsonShapes::find_or_add(StepIndex previous, std::string_view text,
                                              FieldId field, bool is_last) {
  const StepIndex first = steps_.empty() ? no_step : 0;
  StepIndex last = no_step;
  std::size_t choices = 0;
  for (StepIndex index = previous == no_step ? first : steps_[previous].next; index != no_step;
       index = steps_[index].other) {
    if (text_of(steps_[index]) == text && steps_[index].is_last == is_last) {
      return steps_[index].field == field ? index : no_step;
    }
    last = index;
    ++choices;
  }
  if (choices == max_choices || steps_.size() == max_steps || text.size() > max_step_text) {
    return no_step;
  }
  const auto added = static_cast<StepIndex>(steps_.size());
  if (last != no_step) {
    steps_[last].other = added;
  } else if (previous != no_step) {
    steps_[previous].next = added;
  }
  texts_.resize(steps_.empty() ? 0 : steps_.back().text_start + steps_.back().text_size);
  const auto start = static_cast<std::uint32_t>(texts_.size());
  texts_.append(text).append(sizeof(ByteVector), '\0');
  steps_.push_back({load_vector(&texts_[start]),
                    (1U << std::min(text.size(), sizeof(ByteVector))) - 1, start,
                    static_cast<std::uint32_t>(text.size()), field, is_last});
  return added;
}

void JsonShapes::learn(std::string_view text, std::span<const Gap> gaps) {
  const char* at = text.data();
  const char* const end = at + text.size();
  StepIndex step = no_step;
  for (const Gap& gap : gaps) {
    const char* after =
        gap.start > at ? skip_value(gap.start, end, gap.field != unwanted) : nullptr;
    if (after == nullptr || !begins_as_after_value({after, end})) {
      return;
    }
    step = find_or_add(step, {at, gap.start}, gap.field, false);
    if (step == no_step) {
      return;
    }
    at = after;
  }
  find_or_add(step, {at, end}, unwanted, true);
}

}  // namespace dtq::records
