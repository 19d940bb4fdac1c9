#include <algorithm>
#include <array>

#include "driver/formats/result_writer.h"
#include "driver/parts/parts.h"
#include "driver/parts/separability.h"
#include "runtime/engine/machine.h"

namespace dtq::parts {
namespace {

std::vector<Doubt> doubts_of(const PartialState& state) {
  std::vector<Doubt> doubts = state.doubts;
  for (const std::string& text : state.left_out) {
    doubts.push_back({Doubt::Kind::damaged_input, text});
  }
  if (!state.has_events) {
    doubts.push_back({Doubt::Kind::no_events, "no event of any input matched the script's probes"});
  }
  return doubts;
}

bool reaches_outside(std::string_view option) {
  constexpr auto names =
      std::to_array<std::string_view>({"cpp", "cpppath", "incdir", "libdir", "destructive"});
  return std::ranges::count(names, option.substr(0, option.find('='))) != 0;
}

}  // namespace

Result conclude(const PartialState& state, CompileRequest script, JoinedOutput& output,
                bool wants_aggregations) {
  const StopRequest never;
  // The path only gives `inputname` a value for the clauses that will not fire.
  Session session(
      {.traces = {""}, .open_source = std::bind_front(&SeenProbes::open, &state.probes)}, never,
      std::bind_front(&JoinedOutput::tell, &output));
  script.options.insert(script.options.end(), {"jobs=1", "zdefs"});
  compile_for_parts(session, std::move(script));

  const auto give = [&](Machine& machine) {
    state.aggregations.give_to(machine, session.program());
    machine.assertions().forget_checks();
    machine.assertions().merge(state.assertions);
  };
  Result result;
  output.add_run([&](OutputFile& file) {
    result = run_in_format(session, output.format(),
                           {.output = file,
                            .wants_aggregations = wants_aggregations,
                            .part = {RunPart::Stage::end, give},
                            .doubts = doubts_of(state)});
  });
  if (result.exit_status.value_or(0) == 0 && state.exit_status) {
    result.exit_status = state.exit_status;
  }
  return result;
}

CompileRequest stored_script(const PartialState& state, const std::vector<std::string>& options) {
  CompileRequest script = state.request;
  std::erase_if(script.options, reaches_outside);
  script.options.emplace_back("destructive=no");  // over any pragma
  script.options.insert(script.options.end(), options.begin(), options.end());
  return script;
}

}  // namespace dtq::parts
