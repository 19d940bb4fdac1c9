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
  std::string text;
  // For messages.
  std::string name = "<script>";
  // "name=value" for a parameter; otherwise $1, $2 and so on.
  std::vector<std::string> arguments = {};
  // "name" or "name=value", as for -x.
  std::vector<std::string> options = {};

  // A file, or else the bundled script of that name.
  static Script load(const std::string& name);
};

// A probe for events that the caller pushes.
struct PushedProbe {
  enum class Type : std::uint8_t { int64, uint64, string };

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
};

// Where a query's events come from.
class Events {
 public:
  // In any format that dtq knows. Several are merged by time.
  static Events files(std::vector<std::string> paths);
  // A program and its arguments, with its descendants. It shares the caller's standard streams.
  static Events command(const std::vector<std::string>& words);
  static Events process(std::int32_t pid);
  static Events pushed(std::vector<PushedProbe> probes);

  // These give a copy with one thing changed.
  [[nodiscard]] Events within(const Window& window) const;
  // A flag for traces that leave something open, without its dashes: with("time-unit", "ms").
  [[nodiscard]] Events with(std::string_view flag, std::string_view value) const;
  // Adds to the times of one of the files, which is given by its place from 0.
  [[nodiscard]] Events with_clock_offset(std::size_t file, std::chrono::nanoseconds offset) const;
  // An id that is in several of the files is then one process.
  [[nodiscard]] Events with_shared_pids() const;

  // For dtq's own use.
  struct Origin;
  explicit Events(std::shared_ptr<const Origin> origin) : origin_(std::move(origin)) {}
  const Origin& origin() const { return *origin_; }

 private:
  std::shared_ptr<const Origin> origin_;
};

enum class ResultFormat : std::uint8_t { text, json, csv, folded };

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
  // Whether Result::aggregations is filled in, which takes a copy of them all.
  bool wants_aggregations = true;
};

// A .dtq file to be made.
struct RecordingFile {
  std::string path;
  bool may_overwrite = false;
  // zstd's level, from 1 to 19, or 0 for none.
  int compression = 3;
};

// One run of one script.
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
  void compile(const Script& script);

  // For Events::pushed(), between compile() and run(). Clauses run on a thousand events at a time.
  void push(PushedEvent event);

  // Runs to the end of the events, and fires END. Call it once.
  Result run();

  // In place of compile() and run(): passes or fails the events, as `dtq check` does. A script
  // that does not compile, or a file that cannot be read, is a finding too.
  CheckResult check(const std::vector<Script>& scripts, const CheckTerms& terms = {});

  // Makes run() finish with the events so far. Safe from any thread, and in a signal handler.
  void stop();

  // For dtq's own use.
  struct State;
  State& state();

 private:
  std::unique_ptr<State> state_;
};

}  // namespace dtq

#pragma GCC visibility pop
