#include "runtime/trace/formats/spans/json_spans.h"

#include "runtime/trace/formats/documents/damage.h"

namespace dtq::spans {

using documents::JsonCursor;

ReadSpans each_json_object(void (*read)(JsonCursor& json, SpanSink& sink)) {
  return [read](Input& input, SpanSink& sink, TraceReport& report) {
    for (JsonCursor json(input); !json.is_at_end();) {
      const std::uint64_t start = json.offset();
      try {
        json.one_or_more([&] { json.one_or_more([&] { read(json, sink); }); });
      } catch (const documents::Damage& damage) {
        documents::report_damage(damage, input, json.offset(), report);
        json.skip_to_next_document(start);
      }
    }
  };
}

std::optional<Word> read_time(JsonCursor& json, int scale) {
  return json.peek() == 'n' ? std::nullopt
                            : std::optional(json.integer_or_nothing(scale).value_or(-1));
}

std::uint64_t count_elements(JsonCursor& json) {
  std::uint64_t count = 0;
  json.elements([&] { ++count; });
  return count;
}

}  // namespace dtq::spans
