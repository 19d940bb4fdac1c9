#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/base/error.h"
#include "runtime/base/input/input.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::documents {

// Nested data makes no sense from here on. A reader catches this where it can go on or give up. The
// message is a short phrase, as the cause of a loss is.
class Damage : public Error {
 public:
  using Error::Error;
};

// The data ends within something.
class Cut final : public Damage {
 public:
  using Damage::Damage;
};

// For damage at a byte that has cost `count` records, or with 0 an unknown number.
void report_damage(const Damage& damage, const Input& input, std::uint64_t offset,
                   TraceReport& report, std::uint64_t count = 0);

// For damage that has left nothing to read.
[[noreturn]] void refuse(const Damage& damage, const Input& input, std::uint64_t offset,
                         std::string_view consequence);

}  // namespace dtq::documents
