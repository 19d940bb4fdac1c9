// A record is one thing that strace says, usually on one line:
//
//   read(3, "abc", 4096)    = 3 <0.000012>     call, returned
//   read(3,  <unfinished ...>                  call, cut off by another thread's record
//   <... read resumed>"abc", 4096) = 3         resumed
//   exit_group(0)           = ?                call, abandoned
//   --- SIGCHLD {si_signo=SIGCHLD, ...} ---    signal
//   +++ exited with 0 +++                      exit
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/trace/formats/strace/call_table.h"
#include "runtime/trace/formats/strace/leader.h"
#include "runtime/trace/formats/strace/scanning.h"

namespace dtq::strace {

enum class RecordKind : std::uint8_t {
  call,
  resumed,
  // `number` is the signal.
  signal,
  stopped,
  // `number` is a status as from wait(), which tells only whether by a signal and with a core.
  exit,
  // The thread `number` called execve, and takes over from this one, its process's first.
  superseded,
  // A line of the stack of the record before it, in `remark`. It has that one's time.
  frame,
  // Messages about the thread `tid`, which have no leader. On attaching to a process, `number` is
  // how many threads it has, if several.
  attached,
  detached,
  // Old versions say "suspended" and "resumed" of a thread that stays traced.
  remark,
};

enum class Ending : std::uint8_t {
  returned,
  unfinished,
  // The call never returned, or strace left before it did.
  abandoned,
};

// The views last until the next record is read.
struct Record {
  RecordKind kind = RecordKind::call;
  Leader leader;
  std::int32_t number = 0;

  // Of a call or its resumed part.
  std::string_view name;
  std::string_view arguments;
  Ending ending = Ending::returned;
  // Whether `arguments` reaches to the call's last.
  bool has_last_argument = false;
  Word result = 0;
  // "ENOENT", or the digits of a number without a name. Empty on success.
  std::string_view error;
  // What follows the result.
  std::string_view remark;
  std::optional<Time> duration;

  // What follows from the rest of the log.
  const Call* call = nullptr;
  std::int32_t tid = 0;
  Time time = 0;
  const std::string* input = nullptr;
  std::uint64_t line = 0;

  bool is_call() const { return kind == RecordKind::call || kind == RecordKind::resumed; }
  bool is_message() const { return kind >= RecordKind::attached; }
  bool has_succeeded() const { return is_call() && ending == Ending::returned && error.empty(); }

  // The id that the log has for the thread that a fork or clone returned. In a pid namespace that
  // is not the result, and --pidns-translation adds it: "= 2 /* 4711 in strace's PID NS */".
  std::int32_t created_thread() const {
    std::string_view rest = remark;
    if (take_suffix(rest, " in strace's PID NS */")) {
      std::string_view digits = rest.substr(rest.rfind(' ') + 1);
      return take_id(digits);
    }
    return static_cast<std::int32_t>(result);
  }
};

enum class Match : std::uint8_t {
  none,
  // A call begins, but the line does not end like one.
  start,
  whole,
};

// A call is read from both ends, so that its arguments, which are most of the text and all of the
// difficulty, are not looked at unless the script wants them.
Match parse_record(std::string_view line, Record& record);

// Reads how a call ends. What comes before the ending becomes the record's arguments.
bool parse_ending(std::string_view text, Record& record);

// Reads a message such as "strace: Process 12 attached" from the end of a line, and removes it.
bool take_message(std::string_view& line, Record& record);

// Whether a whole call has its result where strace puts it unless told otherwise, in column 40 or
// later. Other text seldom does.
bool is_aligned(std::string_view line, const Record& record);

}  // namespace dtq::strace
