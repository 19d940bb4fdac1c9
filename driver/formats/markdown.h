// GitHub's Markdown. All text from a trace is set as code, where nothing becomes a link, a tag or a
// mention.
#pragma once

#include <dtq/results.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "driver/formats/result_writer.h"

namespace dtq {

std::unique_ptr<ResultWriter> make_markdown_writer(OutputFile& output, const Program& program);

// Only as many backticks as began it can end a piece of code.
std::string backticks_for(std::string_view text, std::size_t fewest);
// Of a line that has no control character.
std::string code_span(std::string_view line);

// A table's cell for any text, or for any value.
std::string markdown_cell(const Value& value);

struct MarkdownColumn {
  std::string name;
  bool is_number = false;
};

// A table's first two lines, and then each of its others.
std::string markdown_heading(std::span<const MarkdownColumn> columns);
std::string markdown_row(std::span<const std::string> cells);

// For an aggregation's keys, of which these are some.
std::vector<MarkdownColumn> markdown_key_columns(std::span<const Value> keys);

}  // namespace dtq
