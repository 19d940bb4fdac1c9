#include "driver/formats/json_values.h"

#include <array>
#include <utility>

#include "runtime/base/output/json_text.h"
#include "runtime/base/output/output_file.h"
#include "runtime/engine/output/plain_values.h"

namespace dtq {
namespace {

template <typename Item, typename Append>
void append_array(std::string& out, std::span<const Item> items, Append append_item) {
  out += '[';
  for (const char* lead = ""; const Item& item : items) {
    out += std::exchange(lead, ",");
    append_item(out, item);
  }
  out += ']';
}

void append_failure(std::string& out, const Failure& failure) {
  out += R"({"message":)";
  append_json_text(out, failure.message);
  out += R"(,"operands":)";
  append_array<Failure::Operand>(out, failure.operands, [](std::string& to, const auto& operand) {
    to += R"({"expression":)";
    append_json_name(to, operand.expression);
    to += R"(,"value":)";
    append_json_value(to, operand.value);
    to += '}';
  });
  append(out, R"(,"count":{})", failure.count);
  append_json_firing(out, failure.first);
  out += '}';
}

}  // namespace

void append_json_header(std::string& out) {
  append(out, "{{\"type\":\"header\",\"version\":{}}}\n", json_version);
}

void append_json_value(std::string& out, const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    append_json_text(out, *text);
  } else if (const auto* stack = std::get_if<Stack>(&value)) {
    append_array<std::string>(out, stack->frames, append_json_text);
  } else if (const auto* number = std::get_if<std::int64_t>(&value)) {
    append(out, "{}", *number);
  } else {
    append(out, "{}", std::get<std::uint64_t>(value));
  }
}

void append_json_values(std::string& out, std::span<const Value> values) {
  append_array(out, values, append_json_value);
}

void append_json_bins(std::string& out, std::span<const Bin> bins) {
  append_array(out, bins, [](std::string& to, const Bin& bin) {
    append(to, R"({{"low":{},"high":{},"count":{}}})", low_of(bin), high_of(bin), bin.count);
  });
}

void append_json_firing(std::string& out, const Firing& firing) {
  append(out, R"(,"timestamp":{},"probe":)", firing.time);
  append_json_name(out, firing.probe);
  if (firing.pid != 0 || firing.tid != 0 || !firing.execname.empty()) {
    append(out, R"(,"pid":{},"tid":{},"execname":)", firing.pid, firing.tid);
    append_json_text(out, firing.execname);
  }
}

void append_json_findings(std::string& out, const Result& result) {
  for (const Assertion& assertion : result.assertions) {
    out += R"({"type":"assertion","file":)";
    append_json_text(out, assertion.file);
    append(out, R"(,"line":{},"column":{},"condition":)", assertion.line, assertion.column);
    append_json_name(out, assertion.condition);
    append(out, R"(,"checked":{},"failed":{},"failures":)", assertion.check_count,
           assertion.failure_count);
    append_array<Failure>(out, assertion.failures, append_failure);
    out += "}\n";
  }
  for (const Doubt& doubt : result.doubts) {
    append(out, R"({{"type":"doubt","kind":"{}","text":)", name_of(doubt.kind));
    append_json_name(out, doubt.text);
    out += "}\n";
  }
}

std::string_view name_of(Doubt::Kind kind) {
  constexpr auto names = std::to_array<std::string_view>(
      {"lost_events", "damaged_input", "fault", "truncated_value", "no_events", "stopped"});
  return names[static_cast<std::size_t>(kind)];
}

}  // namespace dtq
