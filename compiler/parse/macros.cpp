#include "compiler/parse/macros.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cctype>
#include <charconv>
#include <map>
#include <utility>

#include "compiler/source/diagnostic.h"
#include "runtime/base/spelling.h"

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

std::optional<std::string> Macros::take_argument_for(const std::string& name) {
  std::optional<std::string> value;
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    if (assigned_name(arguments_[i]) == name) {
      if (value) {
        throw Error(fmt::format("`{}` is given twice", name));
      }
      value = arguments_[i].substr(name.size() + 1);
      is_used_[i] = true;
    }
  }
  for (; !value && next_unnamed_ < arguments_.size(); ++next_unnamed_) {
    if (!assigned_name(arguments_[next_unnamed_])) {
      value = arguments_[next_unnamed_];
      is_used_[next_unnamed_] = true;
    }
  }
  return value;
}

void Macros::declare_parameter(const ParameterDeclaration& declaration, const Location& where) {
  const std::string& name = declaration.name;
  if (name == "target" || parameters_.contains({where.file, name})) {
    fail(where, fmt::format("`${}` has a meaning already", name));
  }
  if (!given_.contains(name)) {
    given_[name] = take_argument_for(name);
  }
  parameters_[{where.file, name}] =
      parameter_value(declaration, given_[name].value_or(declaration.default_value));
}

const ScriptParameter* Macros::find_parameter(std::string_view reference,
                                              const Location& where) const {
  const std::string name(reference.substr(reference.starts_with("$$") ? 2 : 1));
  const auto found = parameters_.find({where.file, name});
  return found == parameters_.end() ? nullptr : &found->second;
}

std::string Macros::expand(std::string_view reference, const Location& where, bool has_defaults) {
  if (const ScriptParameter* parameter = find_parameter(reference, where)) {
    return parameter->in_description;
  }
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
  for (const auto& entry : given_) {
    known.push_back('$' + entry.first);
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
    // Only a parameter's name goes on past an underscore.
    for (std::size_t last = end;
         last < text.size() && (text[last] == '_' || isalnum(text[last]) != 0);) {
      end = find_parameter(text.substr(at, ++last - at), description) != nullptr ? last : end;
    }
    const Location reference = {description.file, description.offset + at, end - at};
    result += expand(reference.text(), reference, has_defaults);
    at = end;
  }
  return result;
}

void Macros::require_all_used() const {
  std::vector<std::string> names;
  names.reserve(given_.size());
  for (const auto& entry : given_) {
    names.push_back(entry.first);
  }
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    const std::optional<std::string_view> name = assigned_name(arguments_[i]);
    if (!is_used_[i] && name && !names.empty()) {
      throw Error(fmt::format("there is no parameter `{}`; the script has: {}", *name,
                              fmt::join(names, ", ")));
    }
    if (!is_used_[i]) {
      throw Error(
          fmt::format("the script does not use the argument `{}` (${}); to read it as a trace, put "
                      "-r before it",
                      arguments_[i], i + 1));
    }
  }
}

}  // namespace dtq
