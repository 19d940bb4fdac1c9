#include "runtime/trace/formats/otlp/otlp_span.h"

#include <boost/algorithm/hex.hpp>

#include <algorithm>
#include <array>
#include <span>

#include "runtime/base/input/scanning.h"
#include "runtime/base/spelling.h"

namespace dtq::otlp {
namespace {

constexpr auto kinds = std::to_array<std::string_view>(
    {"unspecified", "internal", "server", "client", "producer", "consumer"});
constexpr auto statuses = std::to_array<std::string_view>({"unset", "ok", "error"});
constexpr std::uint64_t error_status = 2;

std::uint64_t number_named(std::string_view name, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, lower_case(name.substr(name.rfind('_') + 1)));
  return found != names.end() ? found - names.begin() : parse_as<std::uint64_t>(name).value_or(0);
}

}  // namespace

void OtlpSpan::finish() {
  if (start_time != 0) {
    start = start_time;
  }
  if (end_time != 0) {
    duration = start_time >= 0 && end_time >= start_time ? end_time - start_time : -1;
  }
  has_failed = status == error_status;
  attributes.add_text(spans::kind_key, kinds[kind < kinds.size() ? kind : 0]);
  attributes.add_unless_empty("otel.status_description", status_message);
}

std::uint64_t kind_named(std::string_view name) {
  return number_named(name, kinds);
}

std::uint64_t status_named(std::string_view name) {
  return number_named(name, statuses);
}

spans::Process process_with(spans::Attributes attributes) {
  return {std::string(attributes.find("service.name").value_or("")), std::move(attributes)};
}

std::string hexadecimal(std::string_view bytes) {
  std::string digits;
  boost::algorithm::hex_lower(bytes.begin(), bytes.end(), std::back_inserter(digits));
  return digits;
}

}  // namespace dtq::otlp
