#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/trace/formats/strace/log_file.h"
#include "runtime/trace/model/source.h"

namespace dtq::strace {

// The records of `strace -ff -o DIR/NAME`, which writes each thread's to NAME.TID, merged by time.
// A file is open only from the time of its first record to that of its last.
class LogFolder final : public RecordStream {
 public:
  // Gives null if the folder holds no such log. Throws Error if its logs cannot be of one run.
  static std::unique_ptr<LogFolder> open(const std::string& path, CallTable& calls,
                                         const SourceContext& context);

  struct Part {
    std::string path;
    LogFile::Start start;
    Time first_time;
  };

  // The parts are in the order in which they begin.
  LogFolder(std::vector<Part> parts, CallTable& calls, const SourceContext& context);

  // The stamp that the merged records have in effect.
  Stamp stamp() const { return stamp_; }
  const std::string& first_path() const { return parts_.front().path; }
  std::int32_t first_id() const { return parts_.front().start.first_id; }

  ReadStatus next(Record& record) override;
  bool would_block() const override { return false; }

 private:
  struct Cursor {
    std::unique_ptr<LogFile> file;
    // Settles ties.
    std::size_t part;
    Record record = {};
  };

  static bool is_later(const std::unique_ptr<Cursor>& a, const std::unique_ptr<Cursor>& b);
  bool is_next_part_due() const;
  void open_next_part();
  void advance(std::unique_ptr<Cursor> cursor);

  std::vector<Part> parts_;
  CallTable* calls_;
  SourceContext context_;
  Stamp stamp_;
  std::size_t opened_ = 0;
  std::vector<std::unique_ptr<Cursor>> heap_;
  // The file of the record last given out, which must not move on while that record is in use.
  std::unique_ptr<Cursor> current_;
};

}  // namespace dtq::strace
