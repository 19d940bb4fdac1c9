// What OTLP's two encodings share. Its spans are grouped by their resource, and within that by
// their scope, which is the library that made them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/trace/formats/spans/span.h"

namespace dtq::otlp {

// Values can hold lists of values.
inline constexpr int max_value_depth = 16;

inline constexpr std::string_view scope_name_key = "otel.scope.name";
inline constexpr std::string_view scope_version_key = "otel.scope.version";

// Both encodings leave out a number that is 0.
struct OtlpSpan : spans::Span {
  Word start_time = 0;
  Word end_time = 0;
  std::uint64_t kind = 0;
  std::uint64_t status = 0;
  std::string status_message = {};

  // Fills in the rest from those.
  void finish();
};

// The numbers of "SPAN_KIND_SERVER" and of "STATUS_CODE_ERROR". Either may also be given as digits.
std::uint64_t kind_named(std::string_view name);
std::uint64_t status_named(std::string_view name);

// `attributes` are those of a resource and of a scope.
spans::Process process_with(spans::Attributes attributes);

std::string hexadecimal(std::string_view bytes);

}  // namespace dtq::otlp
