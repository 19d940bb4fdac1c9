// A run of events: what a source fills and the compiled handler loops over. They are in time order,
// unless the plan's `order` asks for less.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/base/word.h"

namespace dtq {

// The thread in which a probe fires, as it is at that moment.
struct ThreadIdentity {
  // Where the thread's `self->` variables live: a small number, free for reuse once a
  // `thread_gone` row has named it. Slot 0 is dtq's own, for BEGIN, END and tick-N.
  std::uint32_t slot = 0;
  std::int32_t pid = 0;
  std::int32_t tid = 0;
  StringId execname = empty_string;
};

// One firing of one probe. Compiled code reads these members by offset.
struct Row {
  Time time;
  // The planned columns that this firing has no value for. Reading one is a fault, never a 0.
  ColumnMask missing;
  ThreadIdentity thread;
  ProbeId probe;
  // The row's regions run from here to the next row's first.
  std::uint32_t first_region;
};

// Bytes of the traced process's memory, as they were when the probe fired.
struct Region {
  std::uint64_t address;
  std::uint32_t offset;
  std::uint32_t size;
  // The process's data went on, but the trace holds no more of it.
  bool is_cut;
};

// What a row has in one of an open plan's extra columns.
struct ExtraValue {
  std::uint32_t row;
  Column column;
  bool is_string;
  Word value;
};

// Where a trace shows a string or a structure but not its address, the source makes up an address
// from here on: positive, as a process's are, but in a range that none can use. Each stands for one
// argument of one event, so a pointer that was kept from an earlier event faults instead of reading
// the wrong bytes.
inline constexpr std::uint64_t stand_in_base = 0x7dd0'0000'0000'0000;
constexpr std::uint64_t stand_in_address(std::uint64_t serial) {
  return stand_in_base | ((serial & 0x0fff'ffff) << 24);
}

class Batch {
 public:
  // A source stops adding rows soon after this many; going a few over is harmless.
  static constexpr std::size_t target_rows = 1024;
  // So many bytes can be read from the start of any text.
  static constexpr std::size_t text_padding = 16;

  explicit Batch(const CapturePlan& plan);

  // Adds a row. The setters below apply to the row added last, and ignore an unplanned column.
  void append(ProbeId probe, Time time, const ThreadIdentity& thread) {
    if (size_ == capacity_) [[unlikely]] {
      grow();
    }
    highest_slot_ = std::max(highest_slot_, thread.slot);
    rows_[size_++] = {time, initially_missing_, thread, probe, region_count_};
  }

  // Adds rows in bulk, for a source that has nothing to set. It calls `make(i)` for the probe, time
  // and thread of each; a source thus pays for the batch's upkeep once.
  struct Firing {
    ProbeId probe;
    Time time;
    const ThreadIdentity& thread;
  };
  template <typename Make>
  void append_many(std::size_t count, Make make) {
    while (size_ + count > capacity_) {
      grow();
    }
    Row* const rows = rows_.data() + size_;
    const ColumnMask missing = initially_missing_;
    const std::uint32_t region = region_count_;
    std::uint32_t highest = highest_slot_;
    for (std::size_t i = 0; i < count; ++i) {
      const Firing firing = make(i);
      highest = std::max(highest, firing.thread.slot);
      rows[i] = {firing.time, missing, firing.thread, firing.probe, region};
    }
    highest_slot_ = highest;
    size_ += count;
  }

  // The same for one thread's rows. `fill(row)` sets the probe and time of each, and says whether
  // there is another. It may be stopped before that.
  template <typename Fill>
  void append_while(const ThreadIdentity& thread, Fill fill) {
    if (size_ == capacity_) [[unlikely]] {
      grow();
    }
    highest_slot_ = std::max(highest_slot_, thread.slot);
    const Row blank = {0, initially_missing_, thread, 0, region_count_};
    Row* row = rows_.data() + size_;
    Row* const end = rows_.data() + std::min(capacity_, std::max(target_rows, size_ + 1));
    for (bool has_more = true; has_more && row != end; ++row) {
      *row = blank;
      has_more = fill(*row);
    }
    size_ = row - rows_.data();
  }

  void set(Column column, Word value) {
    if (!column) {
      return;
    }
    if (column.is_extra()) [[unlikely]] {
      set_extra(column, value, false);
      return;
    }
    values_[((size_ - 1) * width_) + column.index()] = value;
    rows_[size_ - 1].missing &= ~column.mask();
  }

  // Sets several planned columns of the last row, and finds that only once.
  class LastRow {
   public:
    explicit LastRow(Batch& batch)
        : batch_(&batch),
          values_(batch.values_.data() + ((batch.size_ - 1) * batch.width_)),
          missing_(&batch.rows_[batch.size_ - 1].missing) {}

    [[gnu::always_inline]] void set(Column column, Word value, bool is_text) {
      if (column.index() < max_columns) [[likely]] {
        values_[column.index()] = value;
        *missing_ &= ~(ColumnMask{1} << column.index());
      } else if (column) {
        batch_->set_extra(column, value, is_text);
      }
    }

   private:
    Batch* batch_;
    Word* values_;
    ColumnMask* missing_;
  };

  void set_string(Column column, std::string_view text) {
    if (column) {
      set_text(column, keep_text(text));
    }
  }
  // For a text that several rows share: the first gives what the second takes. That has the text's
  // offset in the high half and its length in the low half.
  Word keep_text(std::string_view text) {
    text.copy(room_for(text.size()), text.size());
    return take_room(text.size());
  }
  // The same for one that can be read up to a whole number of words. If it is short, that takes no
  // call, and no branch on its length.
  [[gnu::always_inline]] Word keep_words(std::string_view text) {
    if (text.size() - 1 >= 2 * sizeof(Word)) {
      return keep_text(text);
    }
    char* const room = room_for(text.size());
    const std::size_t last = (text.size() - 1) & sizeof(Word);
    std::memcpy(room, text.data(), sizeof(Word));
    std::memcpy(room + last, text.data() + last, sizeof(Word));
    return take_room(text.size());
  }
  void set_text(Column column, Word text) {
    if (column.is_extra()) [[unlikely]] {
      set_extra(column, text, true);
    } else {
      set(column, text);
    }
  }

  // For an argN that exists but whose value the trace does not show.
  void set_missing(Column column) {
    if (column.is_extra()) [[unlikely]] {
      remove_extra(column);
    } else {
      rows_[size_ - 1].missing |= column.mask();
    }
  }

  // The bytes of a whole C string include its NUL.
  void add_memory(std::uint64_t address, std::string_view bytes, bool is_cut = false);

  // Adds a copy of a row of a batch with the same plan, as a firing of that probe in that thread.
  void append_copy(const Batch& from, std::size_t row, ProbeId probe, Time time,
                   const ThreadIdentity& thread);
  // The same under another time and thread slot only.
  void append_copy(const Batch& from, std::size_t row, Time time, std::uint32_t slot);

  // Drops the rows and keeps `origin` and `watermark`.
  void clear();

  bool is_full() const { return size_ >= target_rows || byte_count_ >= target_bytes; }
  std::size_t size() const { return size_; }
  std::uint32_t highest_slot() const { return highest_slot_; }
  std::span<const Row> rows() const { return {rows_.data(), size_}; }
  std::span<Row> rows() { return {rows_.data(), size_}; }
  const Word* values(std::size_t row) const { return values_.data() + (row * width_); }
  // In the order in which they were set.
  std::span<const ExtraValue> extras(std::size_t row) const;
  // The text behind the value of a string column.
  std::string_view text(Word value) const {
    const auto packed = static_cast<std::uint64_t>(value);
    return {bytes_.data() + (packed >> 32), packed & 0xffff'ffff};
  }
  std::span<const Region> regions(std::size_t row) const;
  std::string_view bytes(const Region& region) const;

  // The time of the trace's first event, whether or not the plan asks for that event. Set no
  // later than the first batch that has a row.
  std::optional<Time> origin;
  // The time of the last event read so far, planned or not. No later batch has an earlier row.
  Time watermark = 0;

 private:
  static constexpr std::size_t target_bytes = 1 << 20;

  [[gnu::always_inline]] char* room_for(std::size_t size) {
    if (byte_count_ + size + text_padding > bytes_.size()) [[unlikely]] {
      bytes_.resize(2 * (byte_count_ + size + text_padding));
    }
    return bytes_.data() + byte_count_;
  }
  Word take_room(std::size_t size) {
    return static_cast<Word>((std::exchange(byte_count_, byte_count_ + size) << 32) | size);
  }

  void grow();
  void set_extra(Column column, Word value, bool is_string);
  void remove_extra(Column column);

  std::size_t width_;
  ColumnMask initially_missing_ = 0;
  ColumnMask string_columns_ = 0;
  std::size_t size_ = 0;
  // The sizes of `rows_` and `regions_`, which a vector would work out by division.
  std::size_t capacity_ = 0;
  std::uint32_t region_count_ = 0;
  std::uint32_t highest_slot_ = 0;
  std::vector<Row> rows_;
  // Row by row, and all zero beyond `size_` rows.
  std::vector<Word> values_;
  std::vector<ExtraValue> extras_;
  std::vector<Region> regions_;
  std::vector<char> bytes_ = std::vector<char>(text_padding);
  std::size_t byte_count_ = 0;
};

}  // namespace dtq
