// The values of <dtq/results.h> in JSON; see docs/output.md.
#pragma once

#include <dtq/results.h>

#include <span>
#include <string>

namespace dtq {

// It goes up only if the meaning of what is written changes. New members and types do not count.
inline constexpr int json_version = 1;

// The line with which every stream of JSON Lines begins.
void append_json_header(std::string& out);

void append_json_value(std::string& out, const Value& value);
void append_json_values(std::string& out, std::span<const Value> values);
void append_json_bins(std::string& out, std::span<const Bin> bins);
// As members of an object, with a comma before each.
void append_json_firing(std::string& out, const Firing& firing);

// A line for each assertion and each doubt.
void append_json_findings(std::string& out, const Result& result);

// As JSON names it: "lost_events".
std::string_view name_of(Doubt::Kind kind);

}  // namespace dtq
