#include "steps.h"

#include <fmt/core.h>
#include <sys/user.h>

#include <cstring>
#include <stdexcept>

#include "runtime/abi/stack_text.h"
#include "runtime/trace/arch/host.h"
#include "runtime/trace/symbols/process_maps.h"
#include "tests/support/live.h"

namespace dtq::test {

Steps run_single_step(std::string_view mode, std::string_view program) {
  // On arm64, glibc's rules are wrong for the last instruction of binding a call.
  const Outcome outcome = run(fmt::format("{} {} {}", host::is_arm64 ? "LD_BIND_NOW=1" : "",
                                          shell_quoted(program_path(program)), mode));
  std::string_view rest = outcome.out;
  const auto take = [&](std::size_t size) {
    if (size > rest.size()) {
      throw std::runtime_error("single_step failed: " + outcome.err);
    }
    std::string bytes(rest.substr(0, size));
    rest.remove_prefix(size);
    return bytes;
  };
  Steps result;
  while (true) {
    std::uint64_t size = 0;
    std::memcpy(&size, take(sizeof size).data(), sizeof size);
    if (size == 0) {
      break;
    }
    result.steps.push_back({take(sizeof(user_regs_struct)), take(size)});
  }
  result.mappings = symbols::parse_process_maps(rest);
  return result;
}

std::string functions_in(std::string_view stack) {
  std::string names;
  while (!stack.empty()) {
    std::string_view frame = take_frame(stack);
    frame.remove_prefix(frame.find('`') + 1);
    names += names.empty() ? "" : " < ";
    names += frame.substr(0, frame.find("+0x"));
  }
  return names;
}

}  // namespace dtq::test
