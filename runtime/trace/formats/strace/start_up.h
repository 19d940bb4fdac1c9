// A log does not say what `-e trace=` left out of it, but the start of a program shows it.
#pragma once

#include <functional>
#include <string_view>

#include "runtime/trace/formats/strace/record.h"

namespace dtq::strace {

class StartUp {
 public:
  void look_at(const Record& record) {
    if (calls_ < most_calls && record.kind == RecordKind::call) [[unlikely]] {
      look_at_call(record);
    }
  }

  // Whether calls that the program must have made are not in the log. `count` tells how often a
  // call is.
  bool shows_filter(const std::function<std::uint64_t(std::string_view)>& count) const;

 private:
  static constexpr int most_calls = 64;

  void look_at_call(const Record& record);

  int calls_ = 0;
  bool begins_with_exec_ = false;
  bool has_loader_ = false;
  bool has_library_ = false;
};

}  // namespace dtq::strace
