#include "runtime/trace/formats/strace/record.h"

#include "runtime/trace/formats/strace/scanning.h"

namespace dtq::strace {

// In a pid namespace the result is not strace's id for the thread. --pidns-translation adds that:
// "= 2 /* 4711 in strace's PID NS */".
std::int32_t Record::created_thread() const {
  std::string_view rest = remark;
  if (take_suffix(rest, " in strace's PID NS */")) {
    std::string_view digits = rest.substr(rest.rfind(' ') + 1);
    return take_id(digits);
  }
  return static_cast<std::int32_t>(result);
}

}  // namespace dtq::strace
