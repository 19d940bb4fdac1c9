// What a script needs from a source. Work that the plan does not ask for is not done.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "runtime/abi/catalogue.h"

namespace dtq {

// One bit for each column of a batch.
using ColumnMask = std::uint64_t;
inline constexpr std::size_t max_columns = 64;

// The position of a planned field in a batch, or nothing if the script does not read the field.
// An open plan also has "extra" columns, whose index is `max_columns` or more.
class Column {
 public:
  Column() = default;
  explicit Column(std::size_t index) : index_(static_cast<std::int32_t>(index)) {}

  explicit operator bool() const { return index_ >= 0; }
  std::size_t index() const { return static_cast<std::uint32_t>(index_); }
  bool is_extra() const { return index_ >= static_cast<std::int32_t>(max_columns); }
  // Extra columns share the last bit. A plan that has them wants every column of its probes.
  ColumnMask mask() const {
    return index_ >= 0 ? ColumnMask{1} << (is_extra() ? max_columns - 1 : index()) : 0;
  }

 private:
  std::int32_t index_ = -1;
};

// A value that can be worked out while the event happens, before any clause has run.
struct EventValue {
  enum class Base : std::uint8_t {
    zero,
    argument,  // argN, by its number
    field,     // by its column
    saved,     // what an earlier event of the thread left in a slot; see SavedValue
  };

  Base base = Base::zero;
  std::size_t index = 0;
  Word offset = 0;
  // For each of these in turn, the value becomes the pointer stored at it, plus that much.
  std::vector<Word> loads = {};

  bool operator==(const EventValue&) const = default;
};

// Bytes that a live source must copy at the event, since clauses run after it.
struct MemoryRead {
  EventValue address;
  // A string also ends at its NUL.
  EventValue size;
  bool is_string = false;
  // `size` counts items of this many bytes. Unless `most` is 0, no more bytes than that are copied.
  std::uint16_t unit = 1;
  std::uint16_t most = 0;

  bool operator==(const MemoryRead&) const = default;
};

// Stands for `self->path = arg1`, where a later clause reads the memory at `self->path`.
struct SavedValue {
  static constexpr std::size_t slots = 8;

  std::size_t slot;
  EventValue value;

  bool operator==(const SavedValue&) const = default;
};

// One probe description of one clause.
struct Enabling {
  ProbeName pattern;
  ColumnMask columns = 0;
  // Whether the clause reads the process's memory.
  bool memory = false;
  // Columns whose value is used as a number, not merely kept or handed to copyinstr(). A source
  // that stands in for an address which it does not know says so if the column is one of these.
  ColumnMask numeric_columns = 0;
  // For a live source. The saves are done before the reads.
  std::vector<SavedValue> saves = {};
  std::vector<MemoryRead> reads = {};
  // Whether the clause is a bundled library's, and so only keeps track of what has happened.
  bool is_library = false;
  // The clause does nothing on a system call that lacks an argument of one of these names.
  std::vector<std::string> needed_arguments = {};
  // Whether it does nothing at the return of a system call whose result is not negative.
  bool needs_failure = false;

  // `sdt` is another name for the `event` provider, and any profile-N matches a trace's samples.
  bool matches(const Probe& probe) const;
  std::vector<ProbeId> matches_in(const Catalogue& catalogue) const;
};

// How much of the events' order the script's answer depends on.
enum class EventOrder : std::uint8_t { serial, per_thread, any };

struct CapturePlan {
  std::vector<Enabling> enablings = {};
  std::vector<Field> columns = {};
  // Whether the script reads pid or tid, and execname, in a clause that fires on the trace.
  bool reads_ids = false;
  bool reads_execname = false;
  // Likewise for timestamp and walltimestamp.
  bool reads_timestamp = false;
  // Whether the script itself reads vtimestamp, and not only a recording of its run.
  bool reads_cpu_time = false;
  // Whether the script asks for the names of addresses; see Source::find_symbol.
  bool reads_symbols = false;
  // Whether those names, and user stacks, are to have files and lines.
  bool reads_lines = false;
  // Whether a clause other than END prints or asserts. If none does, a run can be started over.
  bool acts_before_end = false;
  // The same, but for BEGIN too. If none does, nothing shows when the events are handled.
  bool acts_midway = false;
  EventOrder order = EventOrder::serial;
  // If set, the probes for which this holds are not wanted, whichever descriptions match them.
  std::function<bool(const ProbeName&)> leaves_out = {};
  // Set in an open plan, which wants every field, however many there are and however late they
  // appear. It gives a column for any name, so `columns` is not the whole of such a plan.
  std::function<Column(std::string_view name, FieldType type)> open_column = {};

  // For when more than the script will look at the rows: all of them must come, and in order.
  void forgo_short_cuts() {
    order = EventOrder::serial;
    for (Enabling& enabling : enablings) {
      enabling.needs_failure = false;
    }
  }

  // A source sets only the column of the type that the probe's signature gives the field.
  Column column(std::string_view name, FieldType type) const;
  Column column(const Field& field) const { return column(field.name, field.type); }
  Column integer_column(std::string_view name) const;
  Column real_column(std::string_view name) const;
  Column string_column(std::string_view name) const;
  Column argument_column(int index) const;
};

// Whether every probe has the field, as 0 unless it is set: arg0 to arg9, and errno.
bool is_implicit_field(std::string_view name);

}  // namespace dtq
