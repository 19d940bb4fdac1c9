// A record is one thing that strace says, usually on one line:
//
//   read(3, "abc", 4096)    = 3 <0.000012>     call, returned
//   read(3,  <unfinished ...>                  call, cut off by another thread's record
//   <... read resumed>"abc", 4096) = 3         resumed
//   exit_group(0)           = ?                call, abandoned
//   --- SIGCHLD {si_signo=SIGCHLD, ...} ---    signal
//   +++ exited with 0 +++                      exit
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/input/line_reader.h"
#include "runtime/trace/formats/strace/call_table.h"
#include "runtime/trace/formats/strace/leader.h"

namespace dtq::strace {

enum class RecordKind : std::uint8_t {
  call,
  resumed,
  // `number` is the signal.
  signal,
  stopped,
  // `number` is CLD_EXITED, CLD_KILLED or CLD_DUMPED.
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
  // The id that the log has for the thread that a fork or clone returned.
  std::int32_t created_thread() const;
};

// The records of a log or of a folder of logs, each with its thread and time, and no messages.
class RecordStream {
 public:
  virtual ~RecordStream() = default;
  virtual ReadStatus next(Record& record) = 0;
  // Whether next() would wait.
  virtual bool would_block() const = 0;
  // From here on, lines may be parsed on other threads.
  virtual void share_work(std::size_t /*jobs*/) {}
};

}  // namespace dtq::strace
