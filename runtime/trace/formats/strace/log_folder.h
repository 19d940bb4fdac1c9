// The records of `strace -ff -o DIR/NAME`, which writes each thread's to NAME.TID, merged by time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "runtime/trace/formats/strace/call_table.h"
#include "runtime/trace/formats/strace/leader.h"
#include "runtime/trace/formats/strace/log_file.h"
#include "runtime/trace/model/source.h"

namespace dtq::strace {

struct LogFolder {
  std::unique_ptr<RecordStream> records;
  // The stamp that the merged records have in effect.
  Stamp stamp;
  // Of the thread that begins first.
  std::string first_path;
  std::int32_t first_id;
};

// Nothing if the folder holds no such log. Throws Error if its logs cannot be of one run.
std::optional<LogFolder> read_log_folder(const std::string& path, CallTable& calls,
                                         const SourceContext& context);

}  // namespace dtq::strace
