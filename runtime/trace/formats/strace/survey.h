// What can be learnt from the start of a log, before the script is compiled.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/base/input/input.h"
#include "runtime/trace/formats/strace/call_table.h"
#include "runtime/trace/formats/strace/leader.h"

namespace dtq::strace {

// Whether text is a log, as opposed to a page that quotes one.
bool is_strace_log(std::string_view head, bool is_whole);

// The leader of the first whole record, which sets the layout for the rest.
std::optional<Leader> find_first_leader(std::string_view head);

struct FirstThread {
  // 0 if the log does not tell.
  std::int32_t id = 0;
  // How many threads its process had when strace attached to it, if the log says several.
  std::int32_t attached_threads = 0;
  bool is_from_file_name = false;
};

// Reads ahead, for a bounded length and time, and consumes nothing.
FirstThread find_first_thread(Input& input, Layout layout, CallTable& calls,
                              const StopRequest& stop);

// Whether it was made with -k. Reads ahead likewise.
bool find_frames(Input& input, const StopRequest& stop);

// The N of "name.N", as -ff names its files, or 0.
std::int32_t id_in_file_name(std::string_view path);

}  // namespace dtq::strace
