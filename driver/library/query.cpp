#include <fcntl.h>

#include <utility>

#include "driver/check/gate.h"
#include "driver/check/junit_report.h"
#include "driver/check/markdown_report.h"
#include "driver/check/text_report.h"
#include "driver/formats/result_writer.h"
#include "driver/library/query_state.h"
#include "driver/record/recording_run.h"
#include "runtime/base/output/whole_file.h"
#include "runtime/trace/live/bpf/bpf_backend.h"

namespace dtq {
namespace {

OutputFile output_for(const Reporting& reporting, const std::string& name) {
  if (reporting.descriptor < 0) {
    return OutputFile(reporting.on_output);
  }
  OutputFile output(FileDescriptor(fcntl(reporting.descriptor, F_DUPFD_CLOEXEC, 0)), name);
  output.watch(reporting.on_output);
  return output;
}

void require(bool condition, const char* message) {
  if (!condition) {
    throw Error(message);
  }
}

bool is_compiled(const Query::State& state) {
  return state.opened && state.opened->program().handler != nullptr;
}

check::Terms terms_of(const CheckTerms& given) {
  require(!given.baseline.empty() || (!given.updates_baseline && given.tolerances.empty()),
          "updates_baseline and tolerances need a baseline");
  check::Terms terms = {.timeout = given.timeout,
                        .baseline_path = given.baseline,
                        .updates_baseline = given.updates_baseline,
                        .recording_path = given.recording};
  for (const std::string& concern : given.allowed) {
    terms.allowances.add(concern);
  }
  for (const std::string& tolerance : given.tolerances) {
    terms.tolerances.add(tolerance);
  }
  return terms;
}

}  // namespace

Script Script::load(const std::string& name) {
  ScriptText found = find_script(name);
  return {std::move(found.text), std::move(found.name)};
}

Query::State::State(const Events& events, Reporting given)
    : origin(events.origin().events), reporting(std::move(given)) {
  if (const auto& probes = events.origin().pushed) {
    pushed = std::make_unique<PushedEvents>(*probes, [this] { return run(); });
    origin.open_source = [this](const SourceContext& context) { return pushed->open(context); };
  }
}

Session& Query::State::session() {
  if (!opened) {
    opened.emplace(origin, stop, messenger());
  }
  return *opened;
}

Messenger Query::State::messenger() const {
  return [this](Severity severity, std::string_view text) {
    if (reporting.on_message) {
      reporting.on_message(severity, text);
    }
  };
}

CompileRequest Query::State::request_for(const std::vector<Script>& scripts) const {
  CompileRequest request;
  // The back end for app probes alone takes every child of this process for the command's.
  if (origin.live.command && live::bpf_obstacle()) {
    request.options.emplace_back("backend=ptrace");
  }
  for (const Script& script : scripts) {
    request.scripts.push_back({script.name, script.text});
    std::ranges::copy(script.arguments, std::back_inserter(request.macro_arguments));
    std::ranges::copy(script.options, std::back_inserter(request.options));
  }
  if (pushed) {
    request.options.emplace_back("jobs=1");
  }
  return request;
}

Result Query::State::run() {
  OutputFile output = output_for(reporting, output_name);
  return run_in_format(session(), reporting.format,
                       {.output = output, .wants_aggregations = reporting.wants_aggregations});
}

Query::Query(const Events& events, Reporting reporting)
    : state_(std::make_unique<State>(events, std::move(reporting))) {}

Query::Query(Query&&) noexcept = default;
Query& Query::operator=(Query&&) noexcept = default;
Query::~Query() = default;

Query::State& Query::state() {
  require(state_ != nullptr, "this query has been moved from");
  return *state_;
}

void Query::record(const RecordingFile& file) {
  require(!state().opened && !state_->has_run, "record() comes before compile() and run()");
  require(file.compression >= 0 && file.compression <= 19, "compression goes from 0 to 19");
  state_->recording = {
      .path = file.path, .may_overwrite = file.may_overwrite, .compression = file.compression};
}

void Query::compile(const Script& script) {
  require(!state().opened && !state_->has_run, "a query is compiled only once; make another");
  if (state_->recording) {
    state_->origin = recorded(state_->origin, *state_->recording, true);
    compile_for_recording(state_->session(), state_->request_for({script}));
  } else {
    state_->session().compile(state_->request_for({script}));
  }
}

void Query::push(PushedEvent event) {
  require(state().pushed != nullptr, "push() goes with Events::pushed()");
  require(is_compiled(*state_) && !state_->has_run, "push() comes between compile() and run()");
  state_->pushed->push(std::move(event));
}

Result Query::run() {
  const bool only_records = state().recording && !state_->opened && !state_->pushed;
  require(only_records || is_compiled(*state_) || state_->has_run, "run() comes after compile()");
  require(!std::exchange(state_->has_run, true), "a query runs only once; make another");
  if (only_records) {
    state_->origin = recorded(state_->origin, *state_->recording, false);
    Session& session = state_->session();
    record_without_script(session, state_->request_for({}), {});
    Result result;
    result.doubts = session.doubts_about_trace();
    result.command = session.command_end();
    return result;
  }
  return state_->pushed ? state_->pushed->finish() : state_->run();
}

CheckResult Query::check(const std::vector<Script>& scripts, const CheckTerms& terms) {
  require(!state().opened && !state_->recording && !state_->pushed && !scripts.empty(),
          "check() takes one script or more, on a new query of files or processes");
  const check::Terms parsed = terms_of(terms);
  require(!std::exchange(state_->has_run, true), "a query runs only once; make another");
  if (!terms.recording.empty()) {
    refuse_to_overwrite(state_->origin.inputs(), terms.recording);
  }
  OutputFile output = output_for(state_->reporting, state_->output_name);
  const check::Verdict verdict =
      check::run_check(state_->origin, [&] { return state_->request_for(scripts); }, parsed,
                       {state_->stop, state_->messenger(), output, state_->reporting.format});
  return {verdict.status(),
          {verdict.findings.begin(), verdict.findings.end()},
          text_report(verdict),
          junit_report(verdict),
          markdown_report(verdict)};
}

void Query::stop() {
  if (state_) {
    state_->stop.raise();
  }
}

}  // namespace dtq
