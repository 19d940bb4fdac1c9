#include "runtime/trace/formats/records/json_shapes.h"

#include <simdjson.h>

#include "runtime/base/input/byte_vector.h"
#include "runtime/base/input/scanning.h"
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

[[gnu::noinline]] const char* skip_unusual_string(const char* start, const char* end,
                                                  bool may_have_escapes) {
  const char* at = start;
  for (; at < end && *at != '"'; ++at) {
    if (*at == '\\') {
      ++at;
      if (!may_have_escapes || at == end) {
        return nullptr;
      }
    }
    if (static_cast<unsigned char>(*at) < ' ') {
      return nullptr;
    }
    at = find_byte(at + 1, end, interrupts_string) - 1;
  }
  return at < end && simdjson::validate_utf8(start, at - start) ? at + 1 : nullptr;
}

// `start` is after the opening quote.
[[gnu::always_inline]] inline const char* skip_string(const char* start, const char* end,
                                                      bool may_have_escapes) {
  const char* stop = find_byte(start, end, interrupts_string);
  return stop < end && *stop == '"' ? stop + 1 : skip_unusual_string(start, end, may_have_escapes);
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

// Of what is not wanted, only the brackets are checked.
[[gnu::noinline]] const char* skip_container(const char* at, const char* end) {
  // After a leading 1, a bit for each open bracket that tells its kind.
  for (std::uint32_t open = 1; at != nullptr && at < end && open >> 31 == 0;) {
    const char c = *at++;
    if (c == '"') {
      at = skip_string(at, end, true);
    } else if (c == '{' || c == '[') {
      open = (2 * open) + (c == '[' ? 1 : 0);
    } else if (c == (open % 2 == 0 ? '}' : ']')) {
      open /= 2;
      if (open == 1) {
        return at;
      }
    } else if (c == '}' || c == ']' || c == '\\' ||
               (static_cast<signed char>(c) < ' ' && !is_space(c))) {
      break;
    }
  }
  return nullptr;
}

[[gnu::always_inline]] inline const char* skip_value(const char* at, const char* end,
                                                     bool is_wanted) {
  if (at >= end) [[unlikely]] {
    return nullptr;
  }
  if (*at == '"') {
    return skip_string(at + 1, end, !is_wanted);
  }
  if (*at == '{' || *at == '[') [[unlikely]] {
    return is_wanted ? nullptr : skip_container(at, end);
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
  if (step.text_size > sizeof(ByteVector)) [[unlikely]] {
    return std::string_view(at, end).starts_with(text_of(step));
  }
  return first_match(load_vector(at) != load_vector(text_of(step).data())) >= step.text_size;
}

std::size_t JsonShapes::match(std::string_view text, FieldTable& table) const {
  table.begin_record();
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
  steps_.push_back({static_cast<std::uint32_t>(texts_.size()),
                    static_cast<std::uint32_t>(text.size()), field, is_last});
  texts_.append(text).append(sizeof(ByteVector), '\0');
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
