#include "compiler/parse/macros.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cctype>
#include <charconv>
#include <map>
#include <utility>

#include "compiler/source/diagnostic.h"
#include "runtime/abi/spelling.h"

namespace dtq {

Macros::Macros(std::vector<std::string> arguments, std::optional<std::int32_t> target,
               std::optional<Tracer> tracer)
    : arguments_(std::move(arguments)),
      is_used_(arguments_.size()),
      target_(target),
      tracer_(tracer.value_or(Tracer{getpid(), getppid(), getuid(), getgid()})) {}

std::string Macros::argument(std::size_t number, bool as_string, const Location& where,
                             bool has_defaults) {
  if (number == 0) {
    return where.file->name();
  }
  if (number <= arguments_.size()) {
    is_used_[number - 1] = true;
    return arguments_[number - 1];
  }
  if (!has_defaults) {
    fail(where, fmt::format("macro argument ${} was not given", number),
         "give it after the script on the command line, or set `#pragma D option defaultargs`");
  }
  return as_string ? "" : "0";
}

std::string Macros::expand(std::string_view reference, const Location& where, bool has_defaults) {
  const bool as_string = reference.starts_with("$$");
  const std::string_view name = reference.substr(as_string ? 2 : 1);
  std::size_t number = 0;
  const auto [end, status] = std::from_chars(name.data(), name.data() + name.size(), number);
  if (status == std::errc() && end == name.data() + name.size()) {
    return argument(number, as_string, where, has_defaults);
  }
  if (name == "target") {
    if (!target_) {
      fail(where, "there is no target process for $target to name", "give one with --target PID");
    }
    return std::to_string(*target_);
  }

  const std::map<std::string_view, std::int64_t> own = {
      {"pid", tracer_.pid}, {"ppid", tracer_.ppid}, {"pgid", getpgrp()},  {"sid", getsid(0)},
      {"uid", tracer_.uid}, {"euid", geteuid()},    {"gid", tracer_.gid}, {"egid", getegid()},
  };
  if (const auto found = own.find(name); found != own.end()) {
    return std::to_string(found->second);
  }
  std::vector<std::string> known = {"$target"};
  for (const auto& entry : own) {
    known.push_back(fmt::format("${}", entry.first));
  }
  fail(where, fmt::format("there is no macro `{}`", reference), did_you_mean(reference, known));
}

std::string Macros::expand_description(const Location& description, bool has_defaults) {
  const std::string_view text = description.text();
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] != '$') {
      result += text[at++];
      continue;
    }
    std::size_t end = at + (text.substr(at).starts_with("$$") ? 2 : 1);
    const auto continues = end < text.size() && isdigit(text[end]) != 0 ? isdigit : isalnum;
    while (end < text.size() && continues(text[end]) != 0) {
      ++end;
    }
    const Location reference = {description.file, description.offset + at, end - at};
    result += expand(reference.text(), reference, has_defaults);
    at = end;
  }
  return result;
}

void Macros::require_all_used() const {
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    if (!is_used_[i]) {
      throw Error(
          fmt::format("the script does not use the argument `{}` (${}); to read it as a trace, put "
                      "-r before it",
                      arguments_[i], i + 1));
    }
  }
}

}  // namespace dtq
