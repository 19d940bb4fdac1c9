// Logs written by strace. A line passes through these stages:
//
//   LogParser        lines to records, apart from the program's own output     in a LogFile, or
//   PrefixResolver   whose record it is                                        several of them
//   LogClock         when it was written                                       in a LogFolder
//   Timeline         records to events, with each call's two lines paired
//   EventQueue       time order, and waiting for what a later line will tell
//   ProcessTracker   pid, ppid and execname; proc:::
//   CallProbes       syscall:::, with arguments and strings
#pragma once

#include "runtime/trace/model/format.h"

namespace dtq {

Format strace_format();

}  // namespace dtq
