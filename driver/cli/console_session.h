#pragma once

#include <string>
#include <string_view>

#include "driver/cli/console.h"
#include "driver/cli/signals.h"
#include "driver/library/query_state.h"

namespace dtq {

// A Query whose messages and progress go to the console, and which Ctrl-C ends in good order.
class ConsoleSession {
 public:
  ConsoleSession(const EventOrigin& origin, Console& console);

  // Its output goes to the file, which outlives the run.
  Result run(const OutputFile& output, ResultFormat format);

  Session& operator*() { return session_; }
  Session* operator->() { return &session_; }
  StopRequest& stop() { return query_.state().stop; }

  // Unless the script is quiet.
  void tell_matches() const;

 private:
  Console& console_;
  Query query_;
  StopOnSignal signals_;
  Session& session_;
};

// Unless something else may be using the terminal.
void start_progress(const EventOrigin& origin, Console& console);

// With an empty path, these write to standard output. Text is added to the file. Any other format
// is one document, which replaces the file at OutputFile::commit().
OutputFile open_output(const std::string& path, Console& console,
                       ResultFormat format = ResultFormat::text);
void print(const std::string& path, Console& console, std::string_view text,
           ResultFormat format = ResultFormat::text);

// A document that lacks the end of its trace replaces no other. If the trace cannot be read again,
// it is kept beside that one.
void end_conversion(OutputFile& output, bool was_stopped, const EventOrigin& origin,
                    Console& console);

Messenger messenger_of(Console& console);

// A plain query's exit status.
int status_of(const Result& result);

}  // namespace dtq
