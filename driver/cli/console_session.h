#pragma once

#include <string>
#include <string_view>

#include "driver/cli/console.h"
#include "driver/cli/signals.h"
#include "driver/session.h"

namespace dtq {

// A Session whose messages and progress go to the console, and which Ctrl-C ends in good order.
class ConsoleSession {
 public:
  ConsoleSession(const EventOrigin& origin, Console& console);

  Session& operator*() { return session_; }
  Session* operator->() { return &session_; }
  StopRequest& stop() { return stop_; }

  // Unless the script is quiet.
  void tell_matches() const;

 private:
  Console& console_;
  StopRequest stop_;
  StopOnSignal signals_;
  Session session_;
};

// Unless something else may be using the terminal.
void start_progress(const EventOrigin& origin, Console& console);

// Appends to the file, or with an empty path writes to standard output.
OutputFile open_output(const std::string& path, Console& console);
void print(const std::string& path, Console& console, std::string_view text);

// A plain query's exit status.
int status_of(const Result& result);

}  // namespace dtq
