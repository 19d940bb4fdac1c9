// A Flight Recorder file is a series of chunks, each complete in itself: a header and then events.
// One event is the metadata, and the checkpoints among them hold the pools of constants that the
// others refer to. Both usually come after what needs them, so a chunk is held whole.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/input/input.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/jfr/bytes.h"
#include "runtime/trace/formats/jfr/metadata.h"

namespace dtq::jfr {

inline constexpr std::string_view magic = {"FLR\0", 4};

// Consumes the next chunk, whose bytes last until the input is read again. Empty at the end. Throws
// Damage if there is no telling where it ends.
std::string_view read_chunk(Input& input);

// A value is decoded only when it is asked for.
struct Value {
  // Null for a value that is not there.
  const Type* type = nullptr;
  // From its start. They may go on after it.
  std::string_view bytes = {};

  explicit operator bool() const { return type != nullptr; }
};

// All its functions throw Damage.
class Chunk {
 public:
  struct Event {
    // When it ended, since 1970.
    Time time;
    Value value;
  };

  explicit Chunk(std::string_view bytes);

  // In the order of the file.
  std::vector<Event>& events() { return events_; }
  // Those of no known type, or with no time.
  std::uint64_t damaged_events() const { return damaged_events_; }

  // These follow a key to its pool, and give nothing for an array.
  Value member(const Value& whole, std::size_t index) const;
  Value member(const Value& whole, std::string_view name) const;

  // Calls `visit(element)` for the elements of a member that is an array, until that gives false.
  template <typename Visit>
  void visit_elements(const Value& whole, std::string_view name, Visit visit) const {
    const std::optional<std::size_t> index = find_member(whole, name);
    if (!index || !whole.type->members[*index].is_array) {
      return;
    }
    const Member& array = whole.type->members[*index];
    std::string_view bytes = bytes_of(whole, *index);
    for (std::uint64_t count = take_varint(bytes); count > 0 && visit(value_at(bytes, array));
         --count) {
      skip_one(bytes, array, 0);
    }
  }

  // A string's. Empty for anything else.
  std::string text(const Value& value) const;
  // An integer's or a boolean's. 0 for anything else.
  static Word integer(const Value& value, bool is_unsigned = false);
  static double real(const Value& value);
  // An integer as its member means it, with a time in nanoseconds. Nothing for an unknown time.
  std::optional<Word> amount(const Value& value, const Member& member) const;

 private:
  static std::optional<std::size_t> find_member(const Value& whole, std::string_view name);
  static std::string_view bytes_of(const Value& whole, std::size_t index);
  static void skip(std::string_view& bytes, const Type& type, int depth);
  static void skip(std::string_view& bytes, const Member& member, int depth);
  static void skip_one(std::string_view& bytes, const Member& member, int depth);

  void read_checkpoint(std::string_view event);
  void add_event(std::uint64_t type, std::string_view bytes);
  Value value_at(std::string_view bytes, const Member& member) const;
  Value constant(const Type& type, std::uint64_t key) const;
  Wide nanoseconds_in(Wide ticks) const { return ticks * 1'000'000'000 / ticks_a_second_; }
  Wide time_at(Wide ticks) const { return start_time_ + nanoseconds_in(ticks - start_ticks_); }

  std::string_view bytes_;
  Word start_time_ = 0;
  Word start_ticks_ = 0;
  Word ticks_a_second_ = 1;
  Types types_;
  // By type and key: where the value begins.
  boost::unordered_flat_map<std::pair<std::uint64_t, std::uint64_t>, const char*> constants_;
  std::vector<Event> events_;
  std::uint64_t damaged_events_ = 0;
};

}  // namespace dtq::jfr
