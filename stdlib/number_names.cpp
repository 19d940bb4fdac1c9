#include "stdlib/number_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "runtime/engine/machine.h"
#include "stdlib/builtins.h"

namespace dtq {
namespace {

struct KernelError {
  Word number;
  const char* name;
  const char* description;
};

// These never reach a process, so the C library does not know them. A tracer sees them.
constexpr auto kernel_errors = std::to_array<KernelError>({
    {512, "ERESTARTSYS", "To be restarted if the signal's handler allows"},
    {513, "ERESTARTNOINTR", "To be restarted"},
    {514, "ERESTARTNOHAND", "To be restarted unless the signal has a handler"},
    {515, "ENOIOCTLCMD", "No such ioctl command"},
    {516, "ERESTART_RESTARTBLOCK", "To be resumed by restart_syscall"},
    {524, "ENOTSUPP", "Operation is not supported"},
});

// The kernel's, of which the C library keeps the first two for itself.
constexpr Word first_realtime_signal = 32;
constexpr Word last_realtime_signal = 64;

const KernelError* find_kernel_error(Word number) {
  const auto* found = std::ranges::find(kernel_errors, number, &KernelError::number);
  return found == kernel_errors.end() ? nullptr : found;
}

template <std::string (*Name)(Word)>
Word name_number(Machine& machine, Arguments arguments) {
  return machine.make_string(Name(arguments[0]));
}

}  // namespace

std::string error_name(Word number) {
  const KernelError* error = find_kernel_error(number);
  const char* name = error != nullptr ? error->name : strerrorname_np(static_cast<int>(number));
  return name != nullptr ? name : std::to_string(number);
}

std::string error_description(Word number) {
  const KernelError* error = find_kernel_error(number);
  const char* text =
      error != nullptr ? error->description : strerrordesc_np(static_cast<int>(number));
  return text != nullptr ? text : fmt::format("Unknown error {}", number);
}

std::string signal_name(Word number) {
  if (number >= first_realtime_signal && number <= last_realtime_signal) {
    return fmt::format("SIGRT_{}", number - first_realtime_signal);
  }
  const char* name = sigabbrev_np(static_cast<int>(number));
  return name != nullptr ? fmt::format("SIG{}", name) : std::to_string(number);
}

std::vector<Builtin> number_name_builtins() {
  return {
      {.name = "errno_name",
       .result = "string",
       .parameters = {typed("int", "error")},
       .evaluate = name_number<error_name>,
       .is_addition = true,
       .doc = "Such as `ENOENT`, or the digits of a number that has no name."},
      {.name = "strerror",
       .result = "string",
       .parameters = {typed("int", "error")},
       .evaluate = name_number<error_description>,
       .is_addition = true,
       .doc = "Such as `No such file or directory`."},
      {.name = "signal_name",
       .result = "string",
       .parameters = {typed("int", "signal")},
       .evaluate = name_number<signal_name>,
       .is_addition = true,
       .doc = "Such as `SIGKILL`, or the digits of a number that has no name. Signal 34 is "
              "`SIGRT_2`, as in strace."},
  };
}

}  // namespace dtq
