#include <fcntl.h>

#include <utility>

#include "driver/formats/result_writer.h"
#include "driver/library/query_state.h"
#include "runtime/trace/live/bpf/bpf_backend.h"

namespace dtq {
namespace {

Events events_from(Events::Origin origin) {
  return Events(std::make_shared<const Events::Origin>(std::move(origin)));
}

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

}  // namespace

Script Script::load(const std::string& name) {
  ScriptText found = find_script(name);
  return {std::move(found.text), std::move(found.name)};
}

Events Events::files(std::vector<std::string> paths) {
  require(!paths.empty(), "Events::files() needs at least one path");
  return events_from({{.traces = std::move(paths)}});
}

Events Events::command(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    line += '\'';
    for (const char next : word) {
      line += next == '\'' ? std::string_view(R"('\'')") : std::string_view(&next, 1);
    }
    line += "' ";
  }
  return events_from({{.live = {.command = line}}});
}

Events Events::process(std::int32_t pid) {
  return events_from({{.live = {.pid = pid}}});
}

Events Events::pushed(std::vector<PushedProbe> probes) {
  return events_from({.pushed = std::move(probes)});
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
    opened.emplace(origin, stop, [this](Severity severity, std::string_view text) {
      if (reporting.on_message) {
        reporting.on_message(severity, text);
      }
    });
  }
  return *opened;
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

void Query::compile(const Script& script) {
  require(!state().opened, "a query is compiled only once; make another");
  CompileRequest request = {.scripts = {{script.name, script.text}},
                            .macro_arguments = script.arguments,
                            .options = script.options};
  if (state_->pushed) {
    request.options.emplace_back("jobs=1");
  }
  // The back end for app probes alone takes every child of this process for the command's.
  if (state_->origin.live.command && live::bpf_obstacle()) {
    request.options.insert(request.options.begin(), "backend=ptrace");
  }
  state_->session().compile(std::move(request));
}

void Query::push(PushedEvent event) {
  require(state().pushed != nullptr, "push() goes with Events::pushed()");
  require(is_compiled(*state_) && !state_->has_run, "push() comes between compile() and run()");
  state_->pushed->push(std::move(event));
}

Result Query::run() {
  require(is_compiled(state()), "run() comes after compile()");
  require(!std::exchange(state_->has_run, true), "a query runs only once; make another");
  return state_->pushed ? state_->pushed->finish() : state_->run();
}

void Query::stop() {
  if (state_) {
    state_->stop.raise();
  }
}

}  // namespace dtq
