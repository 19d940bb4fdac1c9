#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dtq {

// The system calls of one architecture, by number. Names are strace's and the kernel's __NR_ names.
class SyscallTable {
 public:
  // `machine` is as uname gives it: "x86_64", "i686", "aarch64", "armv7l". Nothing if unknown.
  static std::optional<SyscallTable> for_machine(std::string_view machine);
  static SyscallTable for_host();

  // The names of x86 and Arm together, in both widths, for a trace that names its calls itself.
  static std::vector<std::string> usual_names();

  struct Call {
    std::int64_t number;
    std::string name;
  };
  const std::vector<Call>& calls() const { return calls_; }

 private:
  explicit SyscallTable(std::uint32_t architecture);

  std::vector<Call> calls_;
};

}  // namespace dtq
