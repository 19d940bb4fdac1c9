#include "compiler/plan/plan.h"

namespace dtq {

Plan make_plan(const tree::Script& script, const Options& options, const Environment& environment,
               Warnings& warnings) {
  Plan plan;
  plan.program.options = options;
  plan.program.literals = script.literals;
  plan.program.aggregations = script.aggregations;
  plan.program.actions = script.actions;
  plan.program.types = script.types;
  plan_storage(script, plan);
  plan_capture(script, environment, warnings, plan);
  plan_order(script, plan);
  plan_calls(script, plan);
  if (environment.trace && environment.trace->is_live) {
    plan_memory(script, environment.catalogue, plan);
  }
  return plan;
}

}  // namespace dtq
