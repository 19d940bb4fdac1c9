#include "runtime/trace/arch/call_arguments.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <ranges>

#include "runtime/trace/arch/call_prototypes.h"
#include "runtime/trace/arch/pointees.h"

namespace dtq {
namespace {

using Kind = CallConvention::Kind;
using Place = CallParameter::Place;
using Parameters = std::vector<CallParameter>;

auto words_of(std::string_view list) {
  return std::views::split(list, ' ') | std::views::transform([](const auto& word) {
           return std::string_view(word.begin(), word.end());
         });
}

std::optional<std::string_view> prototype_of(std::string_view call) {
  static const auto by_call = [] {
    boost::unordered_flat_map<std::string_view, std::string_view> all;
    for (const CallPrototype& prototype : call_prototypes()) {
      for (const std::string_view name : words_of(prototype.calls)) {
        all.emplace(name, prototype.parameters);
      }
    }
    return all;
  }();
  for (const std::string_view suffix : {"", "_time64", "64", "32"}) {
    const auto found = call.ends_with(suffix)
                           ? by_call.find(call.substr(0, call.size() - suffix.size()))
                           : by_call.end();
    if (found != by_call.end()) {
      return found->second;
    }
  }
  return std::nullopt;
}

CallParameter parse_parameter(std::string_view word) {
  const std::size_t arrow = word.find_first_of("<>");
  const std::string_view typed_name = word.substr(0, arrow);
  const std::size_t colon = typed_name.find(':');
  const ArgumentType* type = find_argument_type(typed_name.substr(colon + 1));
  type = type != nullptr ? type : find_argument_type("pointer");
  CallParameter parameter = {typed_name.substr(0, colon), type, Place::one_register, 0,
                             type->width};
  if (arrow != std::string_view::npos) {
    parameter.pointee = find_pointee(word.substr(arrow + 1));
    parameter.is_filled_in = word[arrow] == '>';
  } else if (type->form >= ArgumentForm::path) {
    parameter.pointee = find_pointee(type->name);
    parameter.is_filled_in = type->form >= ArgumentForm::output;
  }
  return parameter;
}

bool is_arm(std::string_view machine) {
  return machine.starts_with("arm") || machine.starts_with("aarch64");
}

bool has_narrow_registers(std::string_view call, CallConvention convention) {
  constexpr std::array only_narrow = {"_llseek", "truncate64", "ftruncate64", "fadvise64_64",
                                      "arm_fadvise64_64"};
  const std::string_view machine = convention.machine;
  return convention.kind == Kind::narrow ||
         (convention.kind == Kind::native &&
          (machine.ends_with("86") || (machine.starts_with("arm") && machine != "arm64") ||
           std::ranges::count(only_narrow, call) != 0));
}

// Gives the first register after it.
std::size_t place(CallParameter& parameter, std::size_t next, bool is_narrow, bool is_aligned) {
  const ArgumentWidth width = parameter.width;
  parameter.position = next;
  if (width == ArgumentWidth::signed_word) {
    parameter.width = is_narrow ? ArgumentWidth::signed_int : ArgumentWidth::word;
  }
  if (width < ArgumentWidth::wide) {
    return next + 1;
  }
  parameter.width = ArgumentWidth::word;
  if (!is_narrow) {
    return next + (width == ArgumentWidth::halves ? 2 : 1);
  }
  parameter.position += is_aligned && width == ArgumentWidth::wide ? next % 2 : 0;
  parameter.place =
      width == ArgumentWidth::swapped_halves ? Place::high_then_low : Place::low_then_high;
  return parameter.position + 2;
}

void take_arm64_layouts(Parameters& all) {
  for (CallParameter& parameter : all) {
    if (parameter.pointee == nullptr) {
      continue;
    }
    if (const Pointee* own = find_pointee("arm64_" + std::string(parameter.pointee->name))) {
      parameter.pointee = own;
    }
  }
}

// The few calls whose arguments differ from machine to machine by more than their widths.
void adapt(std::string_view call, std::string_view machine, bool is_narrow, Parameters& all) {
  if (machine == "aarch64") {
    take_arm64_layouts(all);
  }
  if (call == "clone" && machine == "s390x") {
    std::swap(all[0].position, all[1].position);
  } else if (call == "clone" && (is_narrow || !(machine.empty() || machine == "x86_64"))) {
    std::swap(all[3].position, all[4].position);
  } else if ((call == "mmap" && (is_narrow || machine == "s390x")) ||
             (call == "select" && is_narrow)) {
    for (CallParameter& parameter : all) {
      parameter.place = Place::unknown;
    }
  }
}

// Unless the call has an argument of that name already.
void add_name(std::string_view name, CallParameter parameter, Parameters& all) {
  if (std::ranges::count(all, name, &CallParameter::name) == 0) {
    parameter.name = name;
    all.push_back(parameter);
  }
}

std::optional<CallParameter> first_of(const Parameters& all, ArgumentForm form) {
  const auto found =
      std::ranges::find(all, form, [](const CallParameter& one) { return one.type->form; });
  return found == all.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

std::optional<Parameters> parameters_of(std::string_view call, CallConvention convention) {
  const std::optional<std::string_view> prototype = prototype_of(call);
  if (!prototype) {
    return std::nullopt;
  }
  const bool is_narrow = has_narrow_registers(call, convention);
  Parameters all;
  std::size_t next = 0;
  for (const std::string_view word : words_of(*prototype)) {
    next =
        place(all.emplace_back(parse_parameter(word)), next, is_narrow, is_arm(convention.machine));
    // Such a call has another form for that machine.
    all.back().place = next > std::tuple_size_v<CallRegisters> ? Place::unknown : all.back().place;
  }
  if (convention.kind != Kind::logged) {
    adapt(call, convention.machine, is_narrow, all);
  }
  return all;
}

Parameters named_arguments_of(std::string_view call, CallConvention convention) {
  Parameters all = parameters_of(call, convention).value_or(Parameters());
  if (const std::optional<CallParameter> descriptor = first_of(all, ArgumentForm::descriptor)) {
    add_name("fd", *descriptor, all);
  }
  if (const std::optional<CallParameter> path = first_of(all, ArgumentForm::path)) {
    const CallParameter implied = {"", find_argument_type("dirfd"), Place::implied, 0, {}};
    add_name("path", *path, all);
    add_name("dirfd", first_of(all, ArgumentForm::directory).value_or(implied), all);
    if (std::ranges::count(all, "newpath", &CallParameter::name) != 0) {
      add_name("newdirfd", implied, all);
    }
  }
  if (call == "openat2" || call == "clone3") {
    const bool is_open = call == "openat2";
    const ArgumentType* type = find_argument_type(is_open ? "open" : "clone");
    add_name("flags", {"", type, Place::structure, is_open ? 2U : 0U, {}}, all);
  }
  return all;
}

std::optional<CallParameter> find_named_argument(std::string_view call, std::string_view name,
                                                 CallConvention convention) {
  const Parameters all = named_arguments_of(call, convention);
  const auto found = std::ranges::find(all, name, &CallParameter::name);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

CallArguments::CallArguments(std::string_view call, CallConvention convention) {
  for (const CallParameter& parameter : parameters_of(call, convention).value_or(Parameters())) {
    if (parameter.place == Place::one_register) {
      widths_[parameter.position] = parameter.width;
    }
  }
}

}  // namespace dtq
