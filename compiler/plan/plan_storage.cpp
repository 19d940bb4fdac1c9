#include <fmt/core.h>

#include <algorithm>

#include "compiler/plan/plan.h"
#include "compiler/source/limits.h"

namespace dtq {
namespace {

using tree::Scope;

std::size_t words_of(const tree::Variable& variable) {
  return variable.type.is_composite() ? words_for(variable.type->size) : 1;
}

void require_room(std::size_t words, const tree::Variable& variable) {
  if (words * sizeof(Word) > limits::object_bytes) {
    fail(variable.location, fmt::format("with `{}`, the variables take more than {} MB",
                                        variable.name, limits::object_bytes >> 20));
  }
}

VariableArea lay_out(const tree::Script& script, Scope scope, Plan& plan) {
  VariableArea area;
  for (const bool is_composite : {true, false}) {
    // A pointer is not held to its array's bounds, only to memory that exists.
    constexpr std::size_t granule_words = 8;
    area.words = (area.words + granule_words - 1) / granule_words * granule_words;
    area.addressable_words = area.words;
    for (std::size_t i = 0; i < script.variables.size(); ++i) {
      const tree::Variable& variable = script.variables[i];
      if (variable.scope != scope || !variable.keys.empty() || variable.is_in_register() ||
          variable.type.is_composite() != is_composite) {
        continue;
      }
      // Only a dynamic variable can be unset, and an unset string is NULL.
      if (variable.type.is_string() && scope != Scope::thread) {
        area.empty_strings.push_back(area.words);
      }
      plan.homes[i] = area.words;
      area.words += words_of(variable);
      require_room(area.words, variable);
    }
  }
  return area;
}

}  // namespace

void plan_storage(const tree::Script& script, Plan& plan) {
  Program& program = plan.program;
  plan.homes.resize(script.variables.size());
  program.global_area = lay_out(script, Scope::global, plan);
  program.thread_area = lay_out(script, Scope::thread, plan);
  program.local_area = lay_out(script, Scope::local, plan);
  plan.has_subroutines = std::ranges::any_of(script.nodes, [](const tree::Node& node) {
    return node.op == tree::Op::call && node.builtin->evaluate != nullptr;
  });

  for (std::size_t i = 0; i < script.variables.size(); ++i) {
    const tree::Variable& variable = script.variables[i];
    if (variable.keys.empty()) {
      continue;
    }
    const bool is_thread_local = variable.scope == Scope::thread;
    require_room(words_of(variable), variable);
    plan.homes[i] = program.arrays.size();
    program.arrays.push_back(
        {is_thread_local, variable.keys.size() + (is_thread_local ? 1 : 0), words_of(variable)});
    if (is_thread_local && !program.thread_serial_word) {
      program.thread_serial_word = program.thread_area.words++;
    }
  }
}

}  // namespace dtq
