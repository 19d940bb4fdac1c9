#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>

#include "driver/cli/console_session.h"
#include "driver/cli/event_choice.h"
#include "driver/cli/extras_flags.h"
#include "driver/cli/pairing_flag.h"
#include "driver/cli/subcommand.h"
#include "driver/record/default_recording.h"
#include "driver/view/page.h"
#include "driver/view/trace_copies.h"

namespace dtq {
namespace {

// Opened first, so that a wrong path shows at once, but left as it was unless there is a page.
class PageOutput {
 public:
  explicit PageOutput(const std::string& path)
      : path_(path == "-" ? "" : path),
        is_new_(!path_.empty() && !exists(path_)),
        file_(OutputFile::replacing(path_)) {}
  PageOutput(const PageOutput&) = delete;
  PageOutput& operator=(const PageOutput&) = delete;

  ~PageOutput() {
    if (is_new_) {
      unlink(path_.c_str());
    }
  }

  void write(std::string page, bool was_stopped, const EventOrigin& origin, Console& console) {
    file_.text() = std::move(page);
    end_conversion(file_, was_stopped, origin, console);
    is_new_ = false;
  }

  static bool exists(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
  }

 private:
  std::string path_;
  bool is_new_;
  OutputFile file_;
};

// The readings of the events that go into one page. A message is told once, and kept for the page.
class Viewing {
 public:
  Viewing(EventOrigin origin, Console& console) : origin_(std::move(origin)), console_(console) {}

  // From then on, the recording stands for the running processes.
  void record(const CompileRequest& request, const RecordingExtras& extras) {
    const std::string path = copies_.add_file("the recording");
    origin_.recording = {.path = path, .may_overwrite = true, .advice = default_recording_advice()};
    with_session([&](Session& session) {
      if (!request.scripts.empty()) {
        session.compile(request);  // a mistake in the script must not cost the whole run
      }
      Trace& trace = session.trace();
      trace.start(plan_default_recording(session, {.options = request.options}, extras));
      trace.read([](const Batch& /*batch*/) {});
      trace.finish();
    });
    origin_ = {.traces = {path}};
  }

  void run_script(const CompileRequest& request) {
    copy_pipes();
    with_session([&](Session& session) {
      session.compile(request);
      script_.emplace(session);
      admit_stop(session.trace().stop(), "the script");
    });
  }

  std::string make_page(const std::string& title, const SliceRequest& slices,
                        const std::vector<std::string>& options) {
    std::string page;
    with_session([&](Session& session) {
      session.trace().discover_all(options);
      view::TraceDigest digest(session.trace(), slices, view::slice_budget);
      admit_stop(session.trace().stop(), "the timeline");
      page = view::make_page({title, digest, script_ ? &*script_ : nullptr, messages_});
      if (const std::uint64_t left_out = digest.slices_left_out(); left_out > 0) {
        console_.tell(Severity::note,
                      fmt::format("the page draws {} of {} intervals and events, with the longest "
                                  "and the rarest; its totals and histograms count them all",
                                  digest.slices() - left_out, digest.slices()));
      }
    });
    return page;
  }

  bool was_stopped() const { return was_stopped_; }
  int status() const {
    return std::max(script_ ? status_of(script_->result()) : 0,
                    was_stopped_ ? status::untrusted : 0);
  }

 private:
  void copy_pipes() {
    StopRequest stop;
    const StopOnSignal signals(stop);
    copies_.replace_pipes(origin_.traces, stop);
    admit_stop(stop, "the page");
  }

  void admit_stop(const StopRequest& stop, std::string_view part) {
    if (stop.is_raised()) {
      was_stopped_ = true;
      tell(Severity::warning, fmt::format("{} lacks the end of the trace: it was stopped", part));
    }
  }

  // Ctrl-C ends only this reading.
  void with_session(const std::function<void(Session&)>& use) {
    StopRequest stop;
    const StopOnSignal signals(stop);
    const bool has_terminal =
        !origin_.traces.empty() && std::ranges::count(origin_.traces, "-") == 0;
    if (has_terminal && !console_.shows_progress()) {
      console_.start_progress();
    }
    try {
      Session session(origin_, stop, std::bind_front(&Viewing::tell, this));
      session.trace().watch([this](std::uint64_t events) { console_.set_events(events); });
      use(session);
    } catch (const Error& error) {
      if (const std::string message = copies_.with_own_names(error.what());
          message != error.what()) {
        throw Error(message);
      }
      throw;
    }
  }

  void tell(Severity severity, std::string_view text) {
    const view::PageMessage message = {severity, copies_.with_own_names(std::string(text))};
    if (told_.insert(message.text).second) {
      console_.tell(severity, message.text);
      messages_.push_back(message);
    }
  }

  EventOrigin origin_;
  Console& console_;
  view::TraceCopies copies_;
  std::optional<view::ScriptDigest> script_;
  std::vector<view::PageMessage> messages_;
  std::set<std::string> told_;
  bool was_stopped_ = false;
};

class ViewCommand final : public Subcommand {
 public:
  std::vector<FlagGroup> flags() override {
    return {{"The page",
             {{"-o", "FILE", "the HTML file, or - for standard output", sets(path_)},
              pairing_flag(slices_)}},
            extras_flags(extras_),
            events_.flags(),
            scripts_.flags(),
            events_.reading_flags()};
  }

  // After the first trace, a word that names no file is for the script.
  void add_word(const std::string& word) override {
    const bool has_events = !events_.origin.traces.empty() || events_.has_live_target();
    const bool is_trace = word == "-" || PageOutput::exists(word) ||
                          (!has_events && word.find('=') == std::string::npos);
    (is_trace ? events_.origin.traces : scripts_.macro_arguments).push_back(word);
  }

  void validate() const override {
    if (scripts_.scripts.empty() && !scripts_.macro_arguments.empty()) {
      throw UsageError(fmt::format("there is no trace `{}`, and no script to give it to",
                                   scripts_.macro_arguments[0]));
    }
    events_.validate(scripts_);
    if (!events_.has_live_target()) {
      events_.require_trace("view");
    }
    if (path_.empty()) {
      throw UsageError("`dtq view` needs -o FILE, or `-o -` for standard output");
    }
    if (has_any(extras_) && !events_.has_live_target()) {
      throw UsageError(
          "--stacks, --samples and --probes go with -c, -p or --all, not with a trace");
    }
  }

  int run(Console& console) override {
    const CompileRequest request = scripts_.request();
    scripts_.protect(events_.origin.inputs(), path_);
    PageOutput output(path_);
    EventOrigin origin = events_.origin;
    if (path_ == "-") {
      origin.live.command_output = STDERR_FILENO;
    }
    Viewing viewing(std::move(origin), console);
    if (events_.has_live_target()) {
      viewing.record(request, extras_);
    }
    if (!request.scripts.empty()) {
      viewing.run_script(request);
    }
    std::string page = viewing.make_page(title(), slices_, request.options);
    output.write(std::move(page), viewing.was_stopped(), events_.origin, console);
    return viewing.status();
  }

 private:
  std::string title() const {
    const EventOrigin& origin = events_.origin;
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

  ScriptChoice scripts_;
  EventChoice events_;
  SliceRequest slices_;
  RecordingExtras extras_;
  std::string path_;
};

}  // namespace

SubcommandEntry view_command() {
  return {"view",
          "-o PAGE [-n TEXT | -s SCRIPT] TRACE... | EVENTS",
          "draw a trace, and a script's results, on one HTML page",
          {"dtq view run.dtq -o run.html", "dtq view -c ./app --samples 997 --stacks -o app.html"},
          make_subcommand<ViewCommand>};
}

}  // namespace dtq
