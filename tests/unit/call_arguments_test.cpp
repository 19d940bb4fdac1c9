#include "runtime/trace/arch/call_arguments.h"

#include <doctest/doctest.h>

#include <map>
#include <ranges>
#include <set>
#include <string>

#include "runtime/trace/arch/call_prototypes.h"
#include "runtime/trace/arch/linux_constants.h"
#include "runtime/trace/arch/pointees.h"
#include "runtime/trace/arch/syscall_table.h"

namespace dtq::test {
namespace {

std::vector<std::string> words_of(std::string_view list) {
  std::vector<std::string> words;
  for (const auto word : std::views::split(list, ' ')) {
    words.emplace_back(word.begin(), word.end());
  }
  return words;
}

void check_constants(std::string_view list) {
  for (const std::string& range : words_of(list)) {
    const std::size_t dots = range.find("..");
    const std::string last = dots == std::string::npos ? range : range.substr(dots + 2);
    CHECK_MESSAGE((find_linux_constant(last) &&
                   (dots == std::string::npos ||
                    !linux_constants_between(range.substr(0, dots), last).empty())),
                  range);
  }
}

TEST_CASE("calls: each is listed once, with types and constants that exist") {
  std::set<std::string> listed;
  for (const CallPrototype& prototype : call_prototypes()) {
    for (const std::string& call : words_of(prototype.calls)) {
      CHECK_MESSAGE(listed.insert(call).second, call);
    }
    for (std::string parameter : words_of(prototype.parameters)) {
      if (const std::size_t arrow = parameter.find_first_of("<>"); arrow != std::string::npos) {
        CHECK_MESSAGE(find_pointee(parameter.substr(arrow + 1)) != nullptr, parameter);
        parameter.resize(arrow);
      }
      const ArgumentType* type = find_argument_type(parameter.substr(parameter.find(':') + 1));
      REQUIRE_MESSAGE((type != nullptr || parameter.find(':') == std::string::npos), parameter);
      check_constants(type != nullptr ? type->flags : "");
      check_constants(type != nullptr ? type->choices : "");
    }
  }
}

TEST_CASE("calls: a name is a string in all calls or in none") {
  std::map<std::string_view, bool> are_strings;
  for (const std::string& call : SyscallTable::usual_names()) {
    for (const CallParameter& argument : named_arguments_of(call)) {
      const bool is_string = argument.type->is_string();
      CHECK_MESSAGE(are_strings.try_emplace(argument.name, is_string).first->second == is_string,
                    call);
    }
  }
}

TEST_CASE("calls: each machine has its own places for arguments") {
  using enum CallConvention::Kind;
  const auto place = [](const char* call, const char* name, CallConvention convention) {
    const std::optional<CallParameter> argument = find_named_argument(call, name, convention);
    return argument ? static_cast<int>(argument->position) : -1;
  };
  CHECK(place("pread64", "offset", {native, "aarch64"}) == 3);
  CHECK(place("pread64", "offset", {narrow, "x86_64"}) == 3);
  CHECK(place("pread64", "offset", {narrow, "aarch64"}) == 4);
  CHECK(place("pread64", "offset", {native, "armv7l"}) == 4);
  CHECK(place("preadv2", "flags", {native, "x86_64"}) == 5);
  CHECK(place("preadv2", "flags", {native, "armv7l"}) == 5);
  CHECK(place("clone", "tls", {native, "x86_64"}) == 4);
  CHECK(place("clone", "tls", {native, "aarch64"}) == 3);
  CHECK(place("clone", "tls", {logged, "aarch64"}) == 4);
  CHECK(place("_llseek", "whence", {native, "x86_64"}) == 4);
  CHECK(place("_llseek", "whence", {logged, ""}) == 3);
}

}  // namespace
}  // namespace dtq::test
