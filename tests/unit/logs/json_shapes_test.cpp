#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "runtime/base/input/input.h"
#include "runtime/trace/formats/records/json_parser.h"
#include "tests/support/property.h"

namespace dtq::test {
namespace {

using records::FieldId;
using records::FieldTable;
using records::JsonParser;

struct Reader {
  FieldTable table;
  JsonParser parser{table};

  // What is made of a record, as text.
  std::string read(std::string record) {
    const std::size_t size = record.size();
    record.append(Input::padding, '}');
    if (!parser.parse({record.data(), size})) {
      return "refused";
    }
    std::string outcome;
    for (const FieldId field : table.present()) {
      outcome += fmt::format("{}={}:{} ", table.path(field), static_cast<int>(table[field].kind),
                             table[field].text);
    }
    return outcome;
  }

  void want_some_fields() {
    const std::array wanted = {*table.find("a"), *table.find("c.d"), *table.find("f[1]")};
    table.want_only(wanted);
  }

  // A new version of the table voids them.
  void forget_shapes() { table.seek(""); }
};

const std::vector<std::string>& sound_records() {
  static const std::vector<std::string> records = {
      R"({"a":1,"b":"x","c":{"d":-2.5e3,"e":[1,"]"]},"f":null})",
      R"({"a":"one","b":[{"x":1},2],"c":{"d":true,"e":"\"\\"},"f":"é"})",
      R"({ "a" : 1 , "a_key_of_more_than_sixteen_bytes" : "and a value of more than sixteen" })",
      R"({"f":[1,2],"a":1,"a":2})",
  };
  return records;
}

TEST_CASE("json shapes: a record that is like an earlier one is read as the parser reads it") {
  check_property(300, [] {
    const auto below = [](std::size_t limit) {
      return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, limit));
    };
    Reader by_shape;
    Reader by_parser;
    const auto compare = [&](const std::string& record) {
      by_parser.forget_shapes();
      RC_ASSERT(by_shape.read(record) == by_parser.read(record));
    };
    std::ranges::for_each(sound_records(), compare);
    by_shape.want_some_fields();
    by_parser.want_some_fields();
    std::ranges::for_each(sound_records(), compare);
    const std::string known = sound_records()[0] + std::string(Input::padding, ',');
    RC_ASSERT(by_shape.parser.match({known.data(), sound_records()[0].size() + 1}) ==
              sound_records()[0].size());

    // A damaged record may add a shape too, and is then damaged further.
    constexpr std::string_view bytes = "\"\\{}[],: \t\x01\xc3\xa9n7-";
    for (int count = 0; count < 10; ++count) {
      std::string record = sound_records()[below(sound_records().size())];
      for (int round = 0; round < 3; ++round) {
        const std::size_t at = 1 + below(record.size() - 1);
        const std::size_t removed = below(2);
        const std::size_t added = below(2);
        compare(record.replace(at, removed, added, bytes[below(bytes.size())]));
      }
    }
  });
}

}  // namespace
}  // namespace dtq::test
