#include "runtime/trace/formats/records/task_numbers.h"

#include <algorithm>
#include <functional>
#include <optional>

#include "runtime/trace/model/notice.h"

namespace dtq::records {

std::int32_t TaskNumbers::number_slowly(const Value& value) {
  const std::optional<Number> number = to_number(value);
  if (number && number->is_exact && number->fits<std::int32_t>() &&
      number->value < first_stand_in) {
    return static_cast<std::int32_t>(number->value);
  }
  return stand_in(value.text);
}

std::int32_t TaskNumbers::stand_in(std::string_view label) {
  if (const auto found = numbers_.find(label); found != numbers_.end()) {
    return found->second;
  }
  const std::int32_t number = first_stand_in + static_cast<std::int32_t>(labels_.size());
  numbers_.emplace(labels_.emplace_back(label), number);
  return number;
}

std::vector<std::int32_t> TaskNumbers::absorb(const TaskNumbers& other) {
  std::vector<std::int32_t> numbers(other.labels_.size());
  std::ranges::transform(other.labels_, numbers.begin(),
                         std::bind_front(&TaskNumbers::stand_in, this));
  return numbers;
}

std::string_view TaskNumbers::label(std::int32_t number) const {
  return number < first_stand_in ? std::string_view() : labels_[number - first_stand_in];
}

void TaskNumbers::report(std::string_view input_name, TraceReport& report) const {
  if (!labels_.empty()) {
    report.add_notice(Notice::remark(
        "ids-numbered", "{}: ids that no pid or tid can hold, such as `{}`, are numbered from {}",
        input_name, excerpt(labels_[0]), first_stand_in));
  }
}

}  // namespace dtq::records
