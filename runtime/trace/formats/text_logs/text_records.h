#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "runtime/trace/formats/logs/log_reader.h"
#include "runtime/trace/formats/text_logs/syntax.h"
#include "runtime/trace/model/reader.h"

namespace dtq::text_logs {

struct Kind {
  // Of the format.
  std::string_view name;
  logs::LogNames names;
  // What a line is that the Syntax does not take.
  std::string_view mismatch;
  std::unique_ptr<Syntax> (*make_syntax)(const Setting& setting);
  // Adds what the kind, or the start of this log, says about how to read it.
  void (*complete)(ReadOptions& options, std::string_view head) = nullptr;
  bool has_blank_records = false;
};

template <typename KindOfSyntax>
std::unique_ptr<Syntax> make(const Setting& setting) {
  return std::make_unique<KindOfSyntax>(setting);
}

// Whether most of the lines are records of the kind.
bool is_log_of(const Kind& kind, std::string_view head, bool is_whole);
std::unique_ptr<Reader> open(const Kind& kind, Input input, const SourceContext& context);

template <const Kind& kind>
Format format_of() {
  return {kind.name,
          [](std::string_view head, bool is_whole) { return is_log_of(kind, head, is_whole); },
          [](Input input, const SourceContext& context) {
            return open(kind, std::move(input), context);
          }};
}

}  // namespace dtq::text_logs
