// A program writes its records from a few format strings or structures, so that they differ only in
// their values. All the rest of a record is its shape:
//
//   {"ts":_,"event":_,"user":{"id":_},"tags":_}
//
// Once the parser has accepted a record, another of that shape needs no parsing: its keys and
// punctuation are compared as plain text, and only the ends of its values are looked for. Whatever
// is unusual about a record makes it match no shape, and so leaves it to the parser.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/input/byte_vector.h"
#include "runtime/trace/formats/records/field_table.h"

namespace dtq::records {

class JsonShapes {
 public:
  static constexpr FieldId unwanted = ~FieldId{0};

  // A wanted scalar, or any value that the parser passed over.
  struct Gap {
    const char* start;
    FieldId field;
  };

  // The shapes hold for one version of the table.
  explicit JsonShapes(std::uint64_t version) : version_(version) {}
  std::uint64_t version() const { return version_; }

  // Adds the shape of a record that the parser has accepted, as far as there is room.
  void learn(std::string_view text, std::span<const Gap> gaps);
  // If the text begins with a known shape, sets its wanted fields and gives its length. If not, it
  // gives 0, and may have set some. Input::padding bytes after a text must be readable.
  std::size_t match(std::string_view text, FieldTable& table) const;

 private:
  using StepIndex = std::uint16_t;
  static constexpr StepIndex no_step = 0xffff;

  // Fixed text and then a gap, or the record's end. Shapes that begin alike share their steps.
  struct Step {
    // The start of its text, which for most is all, and a bit for each byte of that.
    ByteVector head;
    std::uint32_t head_bits;
    std::uint32_t text_start;
    std::uint32_t text_size;
    FieldId field;
    bool is_last;
    StepIndex next = no_step;
    // To try if this one does not match.
    StepIndex other = no_step;
  };

  std::string_view text_of(const Step& step) const {
    return {texts_.data() + step.text_start, step.text_size};
  }
  bool is_at(const Step& step, const char* at, const char* end) const;
  StepIndex find_or_add(StepIndex previous, std::string_view text, FieldId field, bool is_last);

  std::uint64_t version_;
  std::vector<Step> steps_;
  // Each step's text is followed by enough others or padding for a vector load.
  std::string texts_;
};

}  // namespace dtq::records
