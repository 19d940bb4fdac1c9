// Takes the records out of an area's blocks, and frees the blocks.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/base/word.h"
#include "runtime/trace/live/app/shared_area.h"

namespace dtq::live::app {

class BlockReader {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;

    // Called for each block, before its records. Says whether the thread had ended when this read
    // began, so that it can write no more.
    virtual bool begin_block(const probe::BlockOwner& owner) = 0;
    // `body` is a copy of what follows the header. False if the record makes no sense.
    virtual bool take(const probe::Record& record, std::string_view body) = 0;
    // The rest of a block is skipped.
    virtual void found_damage() = 0;
  };

  explicit BlockReader(const SharedArea& area) : area_(&area), cursors_(area.blocks().size()) {}

  // `now` is from just before the call. Returns a time that no later record is earlier than.
  Time read(Time now, Listener& listener);

 private:
  struct Cursor {
    std::size_t offset = 0;
    // No record that is yet to come is earlier. Nothing if the block has not been seen taken.
    std::optional<Time> floor = {};
    // Since when it has been busy with one and the same record.
    std::optional<Time> busy_since = {};
    bool is_damaged = false;
  };

  Time read_block(std::size_t index, Time now, Listener& listener);
  bool read_records(const probe::Block& block, std::size_t used, Cursor& cursor,
                    Listener& listener);
  void free_block(std::size_t index);

  const SharedArea* area_;
  std::vector<Cursor> cursors_;
  Time last_read_ = 0;
  std::string copy_;
};

}  // namespace dtq::live::app
