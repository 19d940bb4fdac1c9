#include "driver/parts/parts.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "driver/library/query_state.h"
#include "driver/parts/partial_file.h"
#include "runtime/base/spelling.h"

namespace dtq {
namespace {

// On different machines, one path may well stand for different traces.
void tell_of_repeats(std::vector<std::string> inputs, parts::JoinedOutput& output) {
  std::erase(inputs, "");
  std::ranges::sort(inputs);
  if (const auto first = std::ranges::adjacent_find(inputs); first != inputs.end()) {
    const std::size_t repeats = inputs.size() - std::set(inputs.begin(), inputs.end()).size();
    output.tell(
        Severity::warning,
        fmt::format("{} is among the inputs more than once, and counts each time ({} in all)",
                    *first, counted(repeats, "repeat")));
  }
}

// Throws Error if the script's text, or the state, could not be written.
OutputFile open_output(QueryState& state, const std::string& partial) {
  if (!partial.empty()) {
    state.protect(state.origin.inputs(), partial);
    parts::require_replaceable(partial);
  }
  if (partial == "-") {
    state.is_standard_output_taken = true;
    state.origin.live.command_output = STDERR_FILENO;
  }
  return state.open_output();
}

// Stores what has been gathered, or else runs END on it.
Result finish(QueryState& state, const parts::PartialState& all, const CompileRequest& script,
              const std::string& partial, parts::JoinedOutput& output) {
  if (all.inputs.empty()) {
    throw Error("no input could be used");
  }
  tell_of_repeats(all.inputs, output);
  Result result;
  if (partial.empty()) {
    result = parts::conclude(all, script, output, state.reporting.wants_aggregations);
  } else {
    parts::write_partial(partial, all);
    result.assertions = all.assertions;
    result.exit_status = all.exit_status;
    if (result.has_failures()) {
      output.tell(Severity::failure, "an assertion has failed; `dtq merge` will show how");
    }
  }
  output.finish();
  state.status = status_of(result);
  if (!all.left_out.empty()) {
    output.tell(Severity::error,
                fmt::format("the answer lacks {} of {}", all.left_out.size(),
                            counted(all.inputs.size() + all.left_out.size(), "input")));
    state.status = result.has_failures() ? status::failed_check : status::error;
  }
  return result;
}

void add_partial(const QueryState& state, const std::string& path,
                 const std::vector<std::string>& options, parts::PartialState& all) {
  try {
    const std::unique_ptr<parts::PartialState> part = parts::read_partial(path);
    parts::restore_integer_uses(*part, options);
    all.merge(*part);
    for (const Doubt& doubt : part->doubts) {
      state.tell(Severity::warning, fmt::format("{}: {}", path, doubt.text));
    }
    for (const std::string& text : part->left_out) {
      state.tell(Severity::error, fmt::format("{} lacks an input: {}", path, text));
    }
  } catch (const Error& error) {
    state.tell(Severity::error, parts::leave_out(all, path, error.what()));
  }
}

}  // namespace

Result Query::run_in_parts(const Scripts& scripts, const PartsTerms& terms) {
  if (state_ && terms.team && terms.team->own != 0) {
    parts::follow(*terms.team,
                  {{.target = scripts.target}, state_->origin, state_->reporting.format});
    return {};
  }
  QueryState& state = begin(scripts);
  EventOrigin& origin = state.origin;
  const bool takes_each = terms.takes_each || terms.team;
  require(!takes_each || (origin.clock_offsets.empty() && origin.pids == Pids::apart),
          "--each keeps the traces apart, so it takes no --clock-offset or --shared-pids");
  require(!takes_each || !origin.traces.empty(), "--each is for recorded traces");
  state.choose_default_script();
  const CompileRequest script = state.request();
  if (takes_each) {
    origin.traces = parts::expand_folders(origin.traces);
  }
  OutputFile file = open_output(state, terms.partial);
  parts::JoinedOutput output(file, state.reporting.format, state.reporting.on_message);
  const parts::GatherRequest job = {script, origin, state.reporting.format};
  const auto report = std::bind_front(&parts::JoinedOutput::add, &output);
  std::unique_ptr<parts::PartialState> all;
  if (terms.team) {
    all = parts::lead(*terms.team, job, report);
  } else if (takes_each) {
    all = parts::gather_each(job, *state.stop, report);
  } else {
    all = parts::gather_one(job, *state.stop, file, state.reporting.on_message);
  }
  const bool is_stopped = is_stopping() && !origin.traces.empty();
  if (is_stopped && !terms.partial.empty() &&
      (origin.is_stored() || std::filesystem::is_regular_file(terms.partial))) {
    throw Error(fmt::format("stopped, so {} was not written", terms.partial));
  }
  Result result = finish(state, *all, script, terms.partial, output);
  state.end_output(file, is_stopped && (state.writes_document() || !terms.partial.empty()));
  return result;
}

Result Query::merge(const Scripts& scripts, const std::string& partial) {
  QueryState& state = begin(scripts);
  require(!state.origin.traces.empty(), "`dtq merge` needs files that --partial has written");
  const std::vector<std::string> paths = parts::expand_folders(state.origin.traces);
  OutputFile file = open_output(state, partial);
  parts::JoinedOutput output(file, state.reporting.format, state.reporting.on_message);
  parts::PartialState all;
  const CompileRequest given = state.request();
  for (const std::string& path : paths) {
    add_partial(state, path, given.options, all);
  }
  if (!given.scripts.empty() && !all.inputs.empty() &&
      !parts::has_same_scripts(given, all.request)) {
    throw Error("the parts were made by another script; they hold it, so none need be given");
  }
  Result result = finish(state, all, parts::stored_script(all, given.options), partial, output);
  file.commit();
  return result;
}

}  // namespace dtq
