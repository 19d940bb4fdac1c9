// What lies behind <dtq/dtq.h>: the steps that all of a Query's kinds of work share.
#pragma once

#include <dtq/dtq.h>

#include <atomic>
#include <list>

#include "driver/check/difference.h"
#include "driver/library/pushed_source.h"
#include "driver/session/session.h"

namespace dtq {

struct Events::Origin {
  EventOrigin events = {};
  std::optional<std::vector<PushedProbe>> pushed = {};
  bool has_other_children = false;
};

struct QueryState {
  enum class Stage : std::uint8_t { fresh, compiled, used };

  void begin(const Scripts& given);
  // If there are files and no script.
  void choose_default_script();
  // Reads the scripts' files.
  CompileRequest request() const;
  // The query's and the scripts', of which the later win.
  std::vector<std::string> all_options() const;
  // Throws Error if writing to `output` would alter a script, a library or one of the inputs.
  void protect(std::vector<std::string> inputs, const std::string& output) const;

  // It lasts until the next is opened.
  Session& open(EventOrigin events, Messenger messenger);
  Session& open() { return open(origin, reporting.on_message); }
  // Empty if the progress through these events is not to be told.
  std::function<void(std::uint64_t)> watcher_for(const EventOrigin& events) const;
  // Where the options allow it, it starts over for a LateFraction.
  Result run();

  // A document replaces its file at OutputFile::commit(), and text is added to it.
  OutputFile open_output(bool is_document) const;
  OutputFile open_output() const { return open_output(reporting.format != ResultFormat::text); }
  bool writes_document() const;
  // A document that lacks the end of its trace replaces no other. If the trace cannot be read
  // again, it is kept beside that one.
  void end_output(OutputFile& output, bool is_unfinished);
  void print(std::string text, bool is_document = false) const;
  void tell(Severity severity, std::string_view text) const {
    reporting.on_message(severity, text);
  }

  EventOrigin origin;
  Reporting reporting;
  // They come before the scripts' own.
  std::vector<std::string> options;
  Scripts scripts;
  // What the session was compiled from. A script on standard input cannot be read twice.
  CompileRequest compiled;
  std::optional<RecordingFile> recording;
  // By a recording or a saved state.
  bool is_standard_output_taken = false;
  Stage stage = Stage::fresh;
  int status = 0;
  // A request cannot be taken back, so work that goes on after one needs another.
  std::list<StopRequest> stops = std::list<StopRequest>(1);
  std::atomic<StopRequest*> stop = &stops.back();
  std::optional<Session> session;
  // Last, since its thread uses all the rest.
  std::unique_ptr<PushedEvents> pushed;
};

// Throws UsageError.
void require(bool condition, const char* message);

// How the script's figures on `newer` differ from those on the query's own events.
std::vector<check::Difference> compare_files(QueryState& state, const EventOrigin& newer,
                                             CompileRequest request);

// A plain query's exit status.
int status_of(const Result& result);

}  // namespace dtq
