// Logs written by strace. A line passes through these stages:
//
//   LogParser        lines to records, apart from the program's own output     in one file, or
//   PrefixResolver   whose record it is                                        several of them
//   LogClock         when it was written                                       in a folder
//   Timeline         records to events, with each call's two lines paired
//   CallEvents       a call's arguments, strings and descriptors
//   ProcessTracker   births, names and signals, from the calls that tell of them

#pragma once

#include "runtime/trace/model/reader.h"

namespace dtq {

Format strace_format();

}  // namespace dtq
