#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/base/input/spill_file.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/recording/bytes.h"

namespace dtq::chrome {

// Where each event of a file lies, and enough about it to tell whether it must be parsed again. An
// entry takes about a dozen bytes, in a temporary file.
class EventIndex {
 public:
  struct Entry {
    enum class Kind : std::uint8_t {
      // A complete slice with no id and no flow. The entry has all but its arguments.
      plain_slice,
      // It has no bearing on any slice.
      plain_flow,
      profile_piece,
      other,
    };

    Kind kind = Kind::other;
    std::uint64_t offset = 0;
    std::uint32_t length = 0;
    // In Contents::types. An end that has no begin and no name has none.
    std::optional<std::uint32_t> type = {};
    // These are only for a plain slice.
    std::uint32_t track = 0;
    std::int64_t time = 0;
    Time duration = 0;
  };

  // In the order of the file.
  void add(const Entry& entry);
  // Ends the adding, and goes to the first entry.
  void rewind();
  // Null after the last. It lasts until the next call.
  const Entry* next();

 private:
  void end_page();

  SpillFile pages_{"index a trace"};
  std::uint64_t next_page_ = 0;
  // The page that is being written or read.
  std::string page_;
  recording::ByteReader rest_;
  bool is_complete_ = false;
  // An offset and a time are kept as their differences from these.
  Entry last_;
};

}  // namespace dtq::chrome
