// The layout of a kernel tracepoint's payload, as tracefs gives it in events/GROUP/NAME/format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/input/cursor.h"
#include "runtime/base/word.h"

namespace dtq {

// One value in a little-endian payload. Each element of an array is a field of its own: "args[2]".
struct PayloadField {
  enum class Kind : std::uint8_t {
    integer,
    // char name[N]. A size of 0 means the rest of the payload.
    inline_text,
    // __data_loc: a length in the high 16 bits, and an offset in the payload in the low 16.
    located_text,
    // __rel_loc: the same, with an offset from the end of the field.
    relative_text,
    // A slot of a payload that dtq has made up for an event that came as text. It can hold a
    // number, a text, both or neither, and the kind only says which of them scripts are offered.
    slot_integer,
    // Its number is the bits of a double.
    slot_real,
    slot_text,
  };

  // Such a payload is the offset at which its slots end, the slots, and then their texts.
  struct [[gnu::packed]] Slot {
    static constexpr std::uint32_t no_text = 0xffff'ffff;

    Word number = 0;
    // As in __data_loc.
    std::uint32_t location = no_text;
    bool has_number = false;
  };

  std::string name;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  bool is_signed = false;
  Kind kind = Kind::integer;

  bool is_real() const { return kind == Kind::slot_real; }
  bool is_text() const { return kind != Kind::integer && kind != Kind::slot_integer && !is_real(); }
  bool is_slot() const { return kind >= Kind::slot_integer; }
  std::size_t end() const { return std::size_t{offset} + size; }

  // Each of these gives nothing if the value lies outside the payload.
  std::optional<Word> integer(std::string_view payload) const {
    if (kind != Kind::integer || size != sizeof(Word) || end() > payload.size()) {
      return other_integer(payload);
    }
    return load<Word>(payload, offset);
  }
  std::optional<std::string_view> bytes(std::string_view payload) const;
  // The bytes up to the first NUL.
  std::optional<std::string_view> text(std::string_view payload) const;

  // For a field that the event is known to have.
  Word number(std::string_view payload) const { return integer(payload).value_or(0); }

 private:
  std::optional<Word> other_integer(std::string_view payload) const;
  Slot slot_in(std::string_view payload) const;
};

struct TracepointFormat {
  std::string group;
  std::string name;
  std::uint64_t id = 0;
  // common_pid and the others with which every payload begins.
  std::vector<PayloadField> common_fields = {};
  std::vector<PayloadField> fields = {};

  // Nothing if `text` is not a format. `long_size` is the traced kernel's.
  static std::optional<TracepointFormat> parse(std::string_view group, std::string_view text,
                                               int long_size);

  const PayloadField* find(std::string_view field_name) const;
  bool has_integers(std::initializer_list<std::string_view> names) const;
  // How long a payload must be to hold every field.
  std::size_t fixed_size() const;
};

}  // namespace dtq
