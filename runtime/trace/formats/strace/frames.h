// With -k, the frames of a stack follow a call's last line, or a signal's:
//
//   write(1, "a", 1) = 1
//    > /usr/lib/libc.so.6(write+0x10) [0xf8350]
//    > /usr/bin/dash() [0x45f0]
//
// Those of exit() and exit_group() come after "+++ exited", if the log has that line.
#pragma once

#include <string>
#include <string_view>

#include "runtime/trace/providers/provider.h"

namespace dtq::strace {

inline bool is_frame(std::string_view line) {
  return line.starts_with(" > ");
}

// Whether any of the lines is one.
bool has_frames(std::string_view text);

// The line as one of a stack's, with its newline.
std::string frame_text(std::string_view line);

// Gives rows their `ustack`.
class StackColumn final : public Circumstances {
 public:
  explicit StackColumn(bool is_logged) : is_logged_(is_logged) {}

  // The fields that every probe of the log has.
  Signature context() const;
  void start(const CapturePlan& plan);

  bool is_wanted() const { return static_cast<bool>(column_); }
  // For a Moment.
  Circumstances* if_wanted() { return is_wanted() ? this : nullptr; }
  // The stack of the rows that follow; empty if the log does not show it.
  void use(std::string_view stack) { stack_ = stack; }

  void describe(const Moment& moment, const ProbeFilter::Wanted& wanted, Batch& batch) override;

 private:
  bool is_logged_;
  Column column_;
  std::string_view stack_;
};

}  // namespace dtq::strace
