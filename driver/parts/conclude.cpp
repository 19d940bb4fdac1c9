#include <fmt/format.h>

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

// `all` and the catalogue are those of a script that is compiled for every input at once.
std::optional<Doubt> doubt_of_quotients(const IntegerUses& some, const NumberUses& all,
                                        const Catalogue& catalogue) {
  std::set<std::string> flags;
  for (const auto& [probe, path] : read_by(some.reads, real_fields(catalogue))) {
    flags.insert(fmt::format("--field-type {}=double", path.substr(path.find('>') + 1)));
  }
  const auto is_real = [&](const std::string& one) { return all.real_divisions.contains(one); };
  if (flags.empty() || std::ranges::none_of(some.divisions, is_real)) {
    return std::nullopt;
  }
  return Doubt{Doubt::Kind::damaged_input,
               fmt::format("a field has fractions in only some inputs, so the others have divided "
                           "it as an integer; read them all again with `{}`",
                           fmt::join(flags, " ")),
               true};
}

// The path only gives `inputname` a value for the clauses that will not fire.
EventOrigin origin_of(const PartialState& state) {
  return {.traces = {""}, .open_source = std::bind_front(&SeenProbes::open, &state.probes)};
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
  Session session(origin_of(state), never, std::bind_front(&JoinedOutput::tell, &output));
  script.options.insert(script.options.end(), {"jobs=1", "zdefs"});
  const NumberUses uses = compile_for_parts(session, std::move(script));
  std::vector<Doubt> doubts = doubts_of(state);
  if (const auto doubt = doubt_of_quotients(state.integer_uses, uses, session.catalogue())) {
    output.tell(Severity::warning, doubt->text);
    doubts.push_back(*doubt);
  }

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
                            .doubts = doubts});
  });
  if (result.exit_status.value_or(0) == 0 && state.exit_status) {
    result.exit_status = state.exit_status;
  }
  return result;
}

void restore_integer_uses(PartialState& state, const std::vector<std::string>& options) {
  if (std::exchange(state.lacks_integer_uses, false)) {
    const StopRequest never;
    Session session(origin_of(state), never,
                    [](Severity /*severity*/, std::string_view /*text*/) {});
    state.integer_uses = session.rehearse(stored_script(state, options), true);
  }
}

CompileRequest stored_script(const PartialState& state, const std::vector<std::string>& options) {
  CompileRequest script = state.request;
  std::erase_if(script.options, reaches_outside);
  script.options.emplace_back("destructive=no");  // over any pragma
  script.options.insert(script.options.end(), options.begin(), options.end());
  return script;
}

}  // namespace dtq::parts
