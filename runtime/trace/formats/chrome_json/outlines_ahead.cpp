#include "runtime/trace/formats/chrome_json/outlines_ahead.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <string_view>

#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/json_stream.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::chrome {
namespace {

// The survey can keep about this many busy.
constexpr std::size_t most_jobs = 4;

// A string with an escape is not, and lasts only until the next event is parsed.
bool has_texts_within(const Outline& outline, std::string_view whole) {
  const auto is_within = [&](std::string_view text) {
    return text.empty() || (std::less()(whole.data(), text.data()) &&
                            std::less()(text.data(), whole.data() + whole.size()));
  };
  return is_within(outline.category) && is_within(outline.name) && is_within(outline.pid.text) &&
         is_within(outline.tid.text);
}

}  // namespace

struct OutlinesAhead::Parser {
  explicit Parser(const Input& whole) : input(Input::stand_in_for(whole)) {
    table.want_only(event.fields());
  }

  Input input;
  records::FieldTable table;
  TraceEvent event{table};
  TraceReport unheard;
  records::JsonStream stream{input, table, unheard};
};

OutlinesAhead::OutlinesAhead(Input& input, std::size_t jobs)
    : input_(&input), blocks_(input, std::min(jobs, most_jobs), parse, [&input](Block& block) {
        if (!block.parser) {
          block.parser = std::make_unique<Parser>(input);
        }
      }) {}

OutlinesAhead::~OutlinesAhead() = default;

void OutlinesAhead::parse(const TextBlock& text, Block& block) {
  block.outlines.clear();
  block.next = 0;
  auto& [input, table, event, unheard, stream] = *block.parser;
  input.show(text.text(), text.offset());
  std::string_view damage;
  // The survey tells of another encoding, and so must meet it.
  while (stream.peek() && !table.has_other_encoding()) {
    if (!stream.read_object() || table.has_other_encoding() || event.piece_kind(stream.text())) {
      continue;
    }
    if (const std::optional<trace_events::Step> step = event.step(stream.text(), damage)) {
      block.outlines.push_back(event.outline(*step, stream.text(), stream.place().number));
      if (!has_texts_within(block.outlines.back(), stream.text())) {
        block.outlines.pop_back();
      }
    }
  }
}

const Outline* OutlinesAhead::take() {
  Block* block = blocks_.current();
  while (block != nullptr && block->next < block->outlines.size() &&
         block->outlines[block->next].offset <= input_->offset()) {
    if (const Outline& outline = block->outlines[block->next++];
        outline.offset == input_->offset()) {
      input_->consume(outline.length);
      return &outline;
    }
  }
  return nullptr;
}

}  // namespace dtq::chrome
