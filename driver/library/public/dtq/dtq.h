// dtq as a library: run a D script over a trace, a command or your own events, and get values.
//
//   dtq::Query query(dtq::Events::files({"run.dtq"}));
//   query.compile({"syscall:::entry { @calls[probefunc] = count(); }"});
//   const dtq::Result result = query.run();
//
// It prints nothing and never exits. Whatever cannot be done throws dtq::Error. Queries share
// nothing, so any number can run at once, each on a thread of its own.
#pragma once

#include <dtq/check.h>
#include <dtq/error.h>
#include <dtq/results.h>
#include <dtq/status.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#pragma GCC visibility push(default)

namespace dtq {

struct Script {
  // A `file` has for its text a name, as for load(), and is read when it is needed. With the first
  // three, as with -P, -m and -f, a short description ends with that part of a probe's name.
  enum class Form : std::uint8_t { provider, module, function, text, file };

  std::string text;
  // For messages.
  std::string name = "<script>";
  // "name=value" for a parameter; otherwise $1, $2 and so on.
  std::vector<std::string> arguments = {};
  // "name" or "name=value", as for -x.
  std::vector<std::string> options = {};
  Form form = Form::text;

  // A file, or else the bundled script of that name.
  static Script load(const std::string& name);
};

// Any number of scripts. They make one program, and share its variables.
struct Scripts {
  // The value of $target, in place of the command's process.
  std::optional<std::int32_t> target = {};
  std::vector<Script> list = {};
  // These come after the scripts' own. Options apply even where there is no script.
  std::vector<std::string> arguments = {};
  std::vector<std::string> options = {};
};

// A probe for events that the caller pushes.
struct PushedProbe {
  // A `real` is D's `double`. Its value may also be given as an integer.
  enum class Type : std::uint8_t { int64, uint64, string, real };

  // "provider:module:function:name". A bare name stands for "event:::name".
  std::string name;
  // A script reads each as args->NAME, and an integer also as argN, by its place.
  std::vector<std::pair<std::string, Type>> fields = {};
};

struct PushedEvent {
  // A place in the list that Events::pushed() was given.
  std::size_t probe = 0;
  // `timestamp`, in nanoseconds. It must not go back.
  std::uint64_t time = 0;
  // One for each of the probe's fields.
  std::vector<Value> values = {};
  // Each tid has `self->` variables of its own.
  std::int32_t pid = 0;
  std::int32_t tid = 0;
  std::string execname = {};
};

// A stretch of a trace, which includes its start and not its end.
struct Window {
  std::optional<std::chrono::nanoseconds> from = {};
  std::optional<std::chrono::nanoseconds> to = {};
  // Whether those are values of `timestamp`, and not times since the first event.
  bool is_on_trace_clock = false;
  // In place of `from` or `to`, a date such as "2026-03-14T23:58:00Z". It is read as a log's dates
  // are, so with("time-zone", ...) applies.
  std::string from_date = {};
  std::string to_date = {};
};

// Where a query's events come from.
class Events {
 public:
  // In any format that dtq knows. Several are merged by time.
  static Events files(std::vector<std::string> paths);
  // A program and its arguments, with its descendants. It shares the caller's standard streams.
  static Events command(const std::vector<std::string>& words);
  // The same, quoted as for -c. Without root it may wait for any child, so start no other.
  static Events command_line(std::string line);
  static Events process(std::int32_t pid);
  // The first is $target.
  static Events processes(const std::vector<std::int32_t>& pids);
  // All that runs in a control group or below it, as for --cgroup.
  static Events cgroup(std::string path);
  static Events system();
  static Events pushed(std::vector<PushedProbe> probes);

  // These give a copy with one thing changed. A bound that the window leaves out stays as it was.
  [[nodiscard]] Events within(const Window& window) const;
  // For running processes: the run ends after this time, as it would at stop().
  [[nodiscard]] Events lasting(std::chrono::nanoseconds time) const;
  // A flag for traces that leave something open, without its dashes: with("time-unit", "ms").
  [[nodiscard]] Events with(std::string_view flag, std::string_view value) const;
  // Adds to the times of one of the files, which is given by its place from 0.
  [[nodiscard]] Events with_clock_offset(std::size_t file, std::chrono::nanoseconds offset) const;
  // An id that is in several of the files is then one process.
  [[nodiscard]] Events with_shared_pids() const;

 private:
  friend class Query;
  struct Origin;

  explicit Events(Origin origin);

  std::shared_ptr<const Origin> origin_;
};

// The output of `pprof` is binary.
enum class ResultFormat : std::uint8_t { text, json, csv, folded, markdown, svg, pprof };

// What becomes of a run's output. The functions are called within the query's own, one at a time,
// and what they throw comes out there.
struct Reporting {
  ResultFormat format = ResultFormat::text;
  // Gets what the script prints, piece by piece.
  std::function<void(std::string_view)> on_output = {};
  // Gets what the program would write to standard error.
  std::function<void(Severity, std::string_view)> on_message = {};
  // An open file that the output is written to as well.
  int descriptor = -1;
  // Whether Result::aggregations and Result::tables are filled in, which takes a copy of them all.
  bool wants_aggregations = true;
  // In place of `descriptor`, a file as for -o, or "" for standard output. Text is added to it, and
  // any other format replaces it once it is whole. It cannot be a script or a trace of the query.
  std::optional<std::string> path = {};
  // Hears how many events have been read, unless a command or a pipe may be using the terminal.
  std::function<void(std::uint64_t)> on_progress = {};
  // Whether run() ends by printing the aggregations that the script has not, as the program does.
  // With many keys, that takes longer than to fill in Result::aggregations.
  bool prints_at_end = true;
};

// Additions to the default recording of running processes.
struct RecordingExtras {
  bool stacks = false;
  // The N of profile-N.
  std::optional<std::string> sample_rate = {};
  // Descriptions of further probes.
  std::vector<std::string> probes = {};

  bool has_any() const { return stacks || sample_rate || !probes.empty(); }
};

// A .dtq file to be made.
struct RecordingFile {
  std::string path;
  bool may_overwrite = false;
  // zstd's level, from 1 to 19, or 0 for none.
  int compression = 3;
  RecordingExtras extras = {};
};

enum class DumpFormat : std::uint8_t { text, json, chrome };

// Processes that share a run in parts, as the ranks of an MPI job do. Each makes the same call, but
// only number 0 reads the scripts, chooses the traces and reports.
struct Team {
  int own = 0;
  int count = 1;
  // Messages between two keep their order. If number 0 fails before it has sent another anything,
  // an empty message releases that one.
  std::function<void(int to, std::string_view message)> send = {};
  std::function<std::string(int from)> receive = {};
};

struct PartsTerms {
  // Whether the script runs on each file by itself. A folder stands for what is in it.
  bool takes_each = true;
  // Unless it is empty, the state is saved there for merge(), in place of running END.
  std::string partial = {};
  std::optional<Team> team = {};
};

struct QueryState;

// One piece of work on some events.
class Query {
 public:
  explicit Query(const Events& events, Reporting reporting = {});
  Query(Query&&) noexcept;
  Query& operator=(Query&&) noexcept;
  // Ends a command that is still running.
  ~Query();

  // Makes run() write the events to a file. Call it first. If a script is then compiled, the file
  // has what that needs. If none is, it has all of a trace, or a process's default recording.
  void record(const RecordingFile& file);

  // Opens the events, and compiles the script against the probes that they have. Call it once.
  // Files with no script get the bundled `summary`, or for a format of stacks `profile`.
  void compile(const Script& script);
  void compile(const Scripts& scripts);

  // For Events::pushed(), between compile() and run(). Clauses run on a thousand events at a time.
  void push(PushedEvent event);

  // Runs to the end of the events, and fires END. Call it once.
  Result run();

  // Each of the following takes the place of compile() and run(), and does what the program's
  // command of its name does. What that would print is the output.

  // A script that does not compile, or a file that cannot be read, is a finding too.
  CheckResult check(const std::vector<Script>& scripts, const CheckTerms& terms = {});
  CheckResult check(const Scripts& scripts, const CheckTerms& terms = {});
  // The events are both files, or both commands. Commands take turns, `runs` times each.
  void diff(const Events& newer, const Scripts& scripts, bool only_changed = false,
            std::size_t runs = 1);
  void info();
  // -l, and -lv.
  void list_probes(const Scripts& scripts = {}, bool with_fields = false);
  // The scripts are bare descriptions. `pair_by` is as for --pair-by.
  void dump(const Scripts& scripts, DumpFormat format, const std::string& pair_by = "");
  // It reads the events several times, and stop() ends only the present reading.
  void view(const Scripts& scripts = {}, const RecordingExtras& extras = {},
            const std::string& pair_by = "");
  // `dtq view OLD NEW`. The events are both files.
  void view_difference(const Events& newer, const Scripts& scripts = {},
                       const std::string& pair_by = "");
  // --each and --partial.
  Result run_in_parts(const Scripts& scripts, const PartsTerms& terms = {});
  // The events are files of `PartsTerms::partial`. They hold their script, so none need be given.
  Result merge(const Scripts& scripts = {}, const std::string& partial = "");

  // The program's exit status, had it done what this query has.
  int status() const;

  // Makes the work finish with the events so far. Safe from any thread, and in a signal handler.
  void stop();
  bool is_stopping() const;

 private:
  QueryState& begin(const Scripts& scripts);

  std::unique_ptr<QueryState> state_;
};

}  // namespace dtq

#pragma GCC visibility pop
