// The option `redraw`: on a terminal, what a tick prints takes the place of what the last one did.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "driver/session/trace.h"
#include "runtime/engine/machine.h"

namespace dtq {

// It sets no mode of the terminal, and leaves the cursor on the line below its text. So there is
// nothing to restore, however dtq ends or is suspended.
class Screen {
 public:
  // While it draws, it keeps the trace's messages back, since it would write over them.
  Screen(const Program& program, Trace& trace, OutputFile& output);
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  // What the script is to print to.
  OutputFile& output() { return collector_ ? *collector_ : output_; }

  void tick(Machine& machine, ProbeId probe, Time time);
  // Draws, if the text or the terminal's size has changed.
  void refresh();
  // Writes what has been printed since the last tick, such as by END, below the last picture.
  void finish();

 private:
  std::string picture(std::size_t rows, std::size_t columns) const;

  bool is_asked_for_;
  Trace& trace_;
  OutputFile& output_;
  // Only on a terminal.
  std::optional<OutputFile> collector_;
  Messenger messenger_;
  std::vector<std::pair<Severity, std::string>> messages_;

  // What BEGIN has printed stays on top.
  std::optional<std::string> heading_;
  std::string frame_;
  std::string since_frame_;
  std::optional<Time> frame_time_;
  // A tick that has printed before, and now does not, has nothing left to show.
  std::set<ProbeId> printing_ticks_;
  bool is_stale_ = false;
  // Rows and columns, once it has drawn.
  std::optional<std::pair<std::size_t, std::size_t>> size_;
};

}  // namespace dtq
