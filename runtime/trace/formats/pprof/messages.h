// The messages of pprof's profile.proto. Their texts are places in the profile's table of strings.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/trace/formats/documents/protobuf.h"

namespace dtq::pprof {

enum ProfileTag : std::uint8_t {
  sample_type_tag = 1,
  sample_tag = 2,
  mapping_tag = 3,
  location_tag = 4,
  function_tag = 5,
  string_table_tag = 6,
  time_nanos_tag = 9,
  period_type_tag = 11,
  period_tag = 12,
  comment_tag = 13,
  default_sample_type_tag = 14,
  last_tag = 15,
};

// Most messages are only a few numbers. This gives the first `Count` of them, by their tags from 1.
template <std::size_t Count>
std::array<std::uint64_t, Count> numbers_of(std::string_view message) {
  std::array<std::uint64_t, Count> numbers = {};
  documents::visit_fields(message, [&](const documents::ProtoField& field) {
    if (field.tag <= Count) {
      numbers[field.tag - 1] = field.number;
    }
  });
  return numbers;
}

// An empty text and the number 0 look alike.
struct Label {
  std::uint64_t key;
  std::uint64_t text;
  std::int64_t number;
  std::uint64_t unit;
};

struct Sample {
  // Innermost first.
  std::vector<std::uint64_t> locations;
  std::vector<std::int64_t> values;
  std::vector<Label> labels;

  // Throws Damage.
  void read(std::string_view message, bool wants_locations) {
    locations.clear();
    values.clear();
    labels.clear();
    documents::visit_fields(message, [&](const documents::ProtoField& field) {
      if (field.tag == 1 && wants_locations) {
        documents::visit_numbers(field, [&](std::uint64_t id) { locations.push_back(id); });
      } else if (field.tag == 2) {
        documents::visit_numbers(field, [&](std::uint64_t value) {
          values.push_back(static_cast<std::int64_t>(value));
        });
      } else if (field.tag == 3) {
        const auto [key, text, number, unit] = numbers_of<4>(field.bytes);
        labels.push_back({key, text, static_cast<std::int64_t>(number), unit});
      }
    });
  }
};

}  // namespace dtq::pprof
