#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/source_file.h"
#include "runtime/base/error.h"

namespace dtq {

// The message is a whole diagnostic: place, cause, the source line with a caret, and the likely
// fix. Compiling stops at the first error, since in D one bad assignment leaves a variable
// undeclared everywhere else.
class CompileError : public Error {
 public:
  using Error::Error;
};

[[noreturn]] void fail(const Location& where, std::string_view cause, std::string_view hint = {});

// Each in the same form as an error.
class Warnings {
 public:
  void add(const Location& where, std::string_view cause, std::string_view hint = {});
  // For another program's warning, which has its place in it already.
  void add_rendered(std::string message);
  const std::vector<std::string>& messages() const { return messages_; }

 private:
  std::vector<std::string> messages_;
};

// Runs `step`, and gives an Error that it throws the place that it lacks.
template <typename Step>
auto at_location(const Location& where, Step step) {
  try {
    return step();
  } catch (const CompileError&) {
    throw;
  } catch (const Error& error) {
    fail(where, error.what());
  }
}

}  // namespace dtq
