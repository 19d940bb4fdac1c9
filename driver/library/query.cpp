#include <algorithm>
#include <utility>

#include "compiler/source/diagnostic.h"
#include "driver/formats/result_writer.h"
#include "driver/inspect/inspect.h"
#include "driver/library/query_state.h"
#include "driver/record/default_recording.h"
#include "driver/slices/slices.h"
#include "runtime/trace/live/backend.h"

namespace dtq {
namespace {

using Stage = QueryState::Stage;

Result run_recording(QueryState& state) {
  Session& session = *state.session;
  Result result;
  if (state.scripts.list.empty()) {
    record_without_script(session, state.request(), state.recording->extras);
    result.doubts = session.doubts_about_trace();
    result.command = session.command_end();
    state.status = session.trace().was_stopped() ? status::untrusted : 0;
    return result;
  }
  try {
    return state.run();
  } catch (const OutputClosed& closed) {
    const bool is_usual_end = state.recording->path == "-" || session.trace().info().is_live;
    state.status = is_usual_end && !session.trace().was_stopped() ? 0 : status::untrusted;
    result.doubts = {{Doubt::Kind::stopped, closed.what()}};
    return result;
  }
}

std::vector<ProbeName> patterns_of(Session& session, CompileRequest request) {
  if (request.scripts.empty()) {
    return {ProbeName()};
  }
  for (const ScriptText& script : request.scripts) {
    require(script.text.find_first_of("{/") == std::string::npos,
            "`dtq dump` takes probe descriptions only, with no predicate or action");
  }
  request.skips_code = true;
  session.compile(std::move(request));
  std::vector<ProbeName> patterns;
  std::ranges::transform(session.program().plan.enablings, std::back_inserter(patterns),
                         &Enabling::pattern);
  return patterns;
}

// The user has not written that script, so a place in it would tell them nothing.
void compile_default_profile(Session& session, const CompileRequest& request) {
  try {
    session.compile(request);
  } catch (const CompileError&) {
    if (!Enabling{{"profile", "", "", "profile-*"}}.matches_in(session.catalogue()).empty()) {
      throw;
    }
    throw Error(
        "the trace has no CPU samples to draw. Record some with `dtq record --samples 997`, or "
        "give a script whose aggregation has the frames as its keys, such as `-n 'PROBE { "
        "@[execname, probename] = count(); }'`; `dtq -l` lists the trace's probes");
  }
}

}  // namespace

Script Script::load(const std::string& name) {
  ScriptText found = find_script(name);
  return {std::move(found.text), std::move(found.name)};
}

Query::Query(const Events& events, Reporting reporting) : state_(std::make_unique<QueryState>()) {
  QueryState& state = *state_;
  state.origin = events.origin_->events;
  if (!reporting.on_message) {
    reporting.on_message = [](Severity /*severity*/, std::string_view /*text*/) {};
  }
  // A command's own output is kept out of a stream that a program is to read.
  if (reporting.path && reporting.format != ResultFormat::text) {
    state.origin.live.command_output = STDERR_FILENO;
  }
  state.reporting = std::move(reporting);
  // The back end for app probes alone takes every child of this process for the command's.
  if (events.origin_->has_other_children && live::bpf_obstacle()) {
    state.options = {"backend=ptrace"};
  }
  if (const auto& probes = events.origin_->pushed) {
    state.pushed = std::make_unique<PushedEvents>(*probes, [&state] { return state.run(); });
    state.origin.open_source = std::bind_front(&PushedEvents::open, state.pushed.get());
  }
}

Query::Query(Query&&) noexcept = default;
Query& Query::operator=(Query&&) noexcept = default;
Query::~Query() = default;

QueryState& Query::begin(const Scripts& scripts) {
  require(state_ && state_->stage == Stage::fresh, "a query is used only once; make another");
  require(!state_->recording && !state_->pushed,
          "record() and pushed events go only with compile() and run()");
  state_->begin(scripts);
  return *state_;
}

void Query::record(const RecordingFile& file) {
  require(state_ && state_->stage == Stage::fresh, "record() comes before compile() and run()");
  require(file.compression >= 0 && file.compression <= 19, "compression goes from 0 to 19");
  require_valid(file.extras);
  state_->recording = file;
  state_->is_standard_output_taken = file.path == "-";
}

void Query::compile(const Script& script) {
  compile(Scripts{.list = {script}});
}

void Query::compile(const Scripts& scripts) {
  require(state_ && state_->stage == Stage::fresh, "a query is compiled only once; make another");
  QueryState& state = *state_;
  const bool has_script = !scripts.list.empty();
  require(has_script || ((state.recording || !state.origin.traces.empty()) && !state.pushed),
          "there is no script to run");
  state.begin(scripts);
  if (const std::optional<RecordingFile>& file = state.recording) {
    require(!file->extras.has_any() || (!has_script && state.origin.traces.empty()),
            "--stacks, --samples and --probes add to the default recording of running processes; a "
            "script records what it needs, and -r all that there is");
    state.protect({}, file->path);
    state.origin = recorded(state.origin,
                            {.path = file->path,
                             .may_overwrite = file->may_overwrite,
                             .compression = file->compression},
                            has_script);
  } else {
    state.choose_default_script();
  }
  state.origin.read_options.can_start_over = !state.recording && state.origin.is_stored();
  state.compiled = state.request();
  Session& session = state.open();
  if (!state.recording && !has_script && holds_stacks(state.reporting.format)) {
    compile_default_profile(session, state.compiled);
  } else if (!state.recording) {
    session.compile(state.compiled);
  } else if (has_script) {
    compile_for_recording(session, state.compiled);
  }
  state.stage = Stage::compiled;
}

void Query::push(PushedEvent event) {
  require(state_ && state_->pushed, "push() goes with Events::pushed()");
  require(state_->stage == Stage::compiled, "push() comes between compile() and run()");
  state_->pushed->push(std::move(event));
}

Result Query::run() {
  if (state_ && state_->stage == Stage::fresh && state_->recording) {
    compile(Scripts());
  }
  require(state_ && state_->stage == Stage::compiled, "run() comes once, after compile()");
  state_->stage = Stage::used;
  if (state_->pushed) {
    return state_->pushed->finish();
  }
  return state_->recording ? run_recording(*state_) : state_->run();
}

void Query::info() {
  QueryState& state = begin({});
  require(!state.origin.traces.empty(), "`dtq info` needs a trace");
  state.print(summarise_trace(state.open().trace()));
}

void Query::list_probes(const Scripts& scripts, bool with_fields) {
  QueryState& state = begin(scripts);
  require(state.reporting.format == ResultFormat::text, "-l lists probes as text only");
  CompileRequest request = state.request();
  Session& session = state.open();
  if (!scripts.list.empty() && !session.trace().info().is_live) {
    session.trace().discover_all(request.options);  // a log looks no further than a script needs
  }
  request.skips_code = true;
  session.compile(std::move(request));
  if (with_fields && session.trace().info().is_live) {
    session.trace().source().discover_field(every_field);
  }
  state.print(probe_list(session.catalogue(),
                         scripts.list.empty() ? std::vector<Enabling>(1) : session.own_enablings(),
                         with_fields));
}

void Query::dump(const Scripts& scripts, DumpFormat format, const std::string& pair_by) {
  QueryState& state = begin(scripts);
  require(!state.origin.traces.empty(), "`dtq dump` needs a trace");
  require(pair_by.empty() || format == DumpFormat::chrome,
          "--pair-by goes with `--format chrome`, which has intervals");
  CompileRequest request = state.request();
  Trace& trace = state.open().trace();
  trace.discover_all();
  const std::vector<ProbeName> patterns = patterns_of(*state.session, std::move(request));
  OutputFile output = state.open_output(format == DumpFormat::chrome);
  if (format == DumpFormat::chrome) {
    export_chrome_json(trace, {patterns, pair_field(pair_by)}, output);
  } else {
    dump_events(trace, patterns, format, output);
  }
  state.end_output(output, trace.was_stopped());
}

int Query::status() const {
  return state_ ? state_->status : 0;
}

void Query::stop() {
  if (state_) {
    state_->stop.load()->raise();
  }
}

bool Query::is_stopping() const {
  return state_ && state_->stop.load()->is_raised();
}

}  // namespace dtq
