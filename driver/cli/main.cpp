#include <fmt/core.h>

#include <new>

#include "driver/cli/commands.h"
#include "driver/cli/signals.h"

namespace dtq {
namespace {

constexpr int failure_status = 1;
constexpr int usage_status = 2;

int run_program(const std::vector<std::string>& arguments) {
  survive_failed_writes();
  Console console;
  try {
    return carry_out(parse_command_line(arguments), console);
  } catch (const OutputClosed&) {
    return 0;
  } catch (const UsageError& error) {
    console.tell(Severity::error, error.what());
    console.tell(Severity::note, "`dtq --help` lists the flags");
    return usage_status;
  } catch (const CompileError& error) {
    console.tell(Severity::diagnostic, error.what());
  } catch (const Error& error) {
    console.tell(Severity::error, error.what());
  } catch (const std::bad_alloc&) {
    console.tell(Severity::error, "out of memory");
  } catch (const std::exception& error) {
    console.tell(Severity::error, fmt::format("a bug in dtq: {}", error.what()));
  }
  return failure_status;
}

}  // namespace
}  // namespace dtq

int main(int argc, char** argv) {
  return dtq::run_program({argv + 1, argv + argc});
}
