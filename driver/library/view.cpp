#include <unistd.h>

#include <filesystem>
#include <set>

#include "driver/library/query_state.h"
#include "driver/record/default_recording.h"
#include "driver/view/page.h"
#include "driver/view/trace_copies.h"

namespace dtq {
namespace {

std::string title_of(const EventOrigin& origin) {
  if (origin.live.cgroup) {
    return *origin.live.cgroup;
  }
  if (origin.live.pid) {
    return fmt::format("process {}", *origin.live.pid);
  }
  std::vector<std::string> names;
  names.reserve(origin.traces.size());
  for (const std::string& path : origin.traces) {
    const std::string name = std::filesystem::path(path).filename();
    names.push_back(path == "-" ? "standard input" : name.empty() ? path : name);
  }
  return names.empty() ? origin.live.command.value_or("the whole system")
                       : fmt::to_string(fmt::join(names, ", "));
}

// The readings of the events that go into one page. A message is told once, and kept for the page.
class Viewing {
 public:
  // With `newer`, the page is of that, and of how it differs from the query's own events.
  Viewing(QueryState& state, const std::optional<EventOrigin>& newer)
      : state_(state),
        origin_(newer.value_or(state.origin)),
        is_comparison_(newer.has_value()),
        title_(title_of(state.origin) + (newer ? " → " + title_of(*newer) : "")),
        request_(state.request()) {}

  void write_page(const RecordingExtras& extras, const SliceRequest& slices, OutputFile& output) {
    try {
      if (origin_.traces.empty()) {
        record(extras);
      }
      if (!request_.scripts.empty()) {
        run_script();
      }
      output.text() = make_page(slices);
    } catch (const Error& error) {
      if (const std::string message = copies_.with_own_names(error.what());
          message != error.what()) {
        throw Error(message);
      }
      throw;
    }
    state_.end_output(output, was_stopped_);
  }

 private:
  Session& open() { return state_.open(origin_, std::bind_front(&Viewing::tell, this)); }

  // From then on, the recording stands for the running processes.
  void record(const RecordingExtras& extras) {
    const std::string path = copies_.add_file("the recording");
    origin_ = recorded(origin_, {.path = path, .may_overwrite = true}, false);
    Session& session = open();
    if (!request_.scripts.empty()) {
      session.compile(request_);  // a mistake in the script must not cost the whole run
    }
    record_without_script(session, {.options = request_.options}, extras);
    take_stop();
    origin_ = {.traces = {path}};
  }

  void run_script() {
    copies_.replace_pipes(origin_.traces, *state_.stop);
    admit_stop("the page");
    if (is_comparison_) {
      copies_.replace_pipes(state_.origin.traces, *state_.stop);
      differences_ = compare_files(state_, origin_, request_);
    }
    Session& session = open();
    CompileRequest request = request_;
    request.review = [&](const tree::Script& script, CapturePlan& /*plan*/) {
      units_ = view::find_units(script);
    };
    session.compile(std::move(request));
    state_.status = status_of(script_.emplace(session, units_).result());
    admit_stop("the script");
  }

  std::string compared(view::PageContent content, const SliceRequest& slices) {
    Session session(state_.origin, *state_.stop, std::bind_front(&Viewing::tell, this));
    session.trace().discover_all(request_.options);
    view::TraceDigest digest(session.trace(), slices, view::old_slice_budget);
    admit_stop("the comparison");
    const view::Comparison comparison = {digest, std::move(differences_), units_};
    content.messages = messages_;
    content.comparison = &comparison;
    return view::make_page(content);
  }

  std::string make_page(const SliceRequest& slices) {
    Trace& trace = open().trace();
    trace.discover_all(request_.options);
    view::TraceDigest digest(trace, slices, view::slice_budget);
    admit_stop("the timeline");
    const view::PageContent content = {title_, digest, script_ ? &*script_ : nullptr, messages_};
    std::string page = is_comparison_ ? compared(content, slices) : view::make_page(content);
    if (const std::uint64_t left_out = digest.slices_left_out(); left_out > 0) {
      state_.tell(Severity::note,
                  fmt::format("the page draws {} of {} intervals and events, with the longest "
                              "and the rarest; its totals and histograms count them all",
                              digest.slices() - left_out, digest.slices()));
    }
    return page;
  }

  // A stop ends only one reading.
  bool take_stop() {
    const bool is_raised = state_.stop.load()->is_raised();
    if (is_raised) {
      state_.stop = &state_.stops.emplace_back();
    }
    return is_raised;
  }

  void admit_stop(std::string_view part) {
    if (take_stop()) {
      was_stopped_ = true;
      tell(Severity::warning, fmt::format("{} lacks the end of the trace: it was stopped", part));
    }
  }

  void tell(Severity severity, std::string_view text) {
    const view::PageMessage message = {severity, copies_.with_own_names(std::string(text))};
    if (told_.insert(message.text).second) {
      state_.tell(severity, message.text);
      messages_.push_back(message);
    }
  }

  QueryState& state_;
  EventOrigin origin_;
  bool is_comparison_;
  std::string title_;
  CompileRequest request_;
  view::TraceCopies copies_;
  view::AggregationUnits units_;
  std::vector<check::Difference> differences_;
  std::optional<view::ScriptDigest> script_;
  std::vector<view::PageMessage> messages_;
  std::set<std::string> told_;
  bool was_stopped_ = false;
};

void view_events(QueryState& state, const std::optional<EventOrigin>& newer,
                 const RecordingExtras& extras, const std::string& pair_by) {
  Viewing viewing(state, newer);

  // Opened first, so that a wrong path shows at once, but left as it was unless there is a page.
  const std::string path = state.reporting.path.value_or("");
  std::error_code ignored;
  const bool is_new = !std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
  OutputFile output = state.open_output(true);
  try {
    viewing.write_page(extras, {.pair_field = pair_field(pair_by)}, output);
  } catch (...) {
    if (is_new) {
      unlink(path.c_str());
    }
    throw;
  }
}

}  // namespace

void Query::view(const Scripts& scripts, const RecordingExtras& extras,
                 const std::string& pair_by) {
  QueryState& state = begin(scripts);
  require_valid(extras);
  require(!extras.has_any() || state.origin.traces.empty(),
          "--stacks, --samples and --probes go with -c, -p or --all, not with a trace");
  if (state.reporting.path == "") {
    state.origin.live.command_output = STDERR_FILENO;
  }
  view_events(state, std::nullopt, extras, pair_by);
}

void Query::view_difference(const Events& newer, const Scripts& scripts,
                            const std::string& pair_by) {
  QueryState& state = begin(scripts);
  const EventOrigin& other = newer.origin_->events;
  require(!state.origin.traces.empty() && !other.traces.empty(),
          "view_difference() compares files");
  if (state.reporting.path) {
    state.protect(other.inputs(), *state.reporting.path);
  }
  view_events(state, other, {}, pair_by);
}

}  // namespace dtq
