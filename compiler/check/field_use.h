#pragma once

#include <cstdint>

namespace dtq::tree {

// The `value` of a node whose op is `field`: what becomes of an event that lacks the field.
namespace field_use {
// It faults.
inline constexpr std::int64_t read = 0;
// It prints an empty stack.
inline constexpr std::int64_t printed = 1;
// The node gives 0, and for any other event 1.
inline constexpr std::int64_t tested = 2;
}  // namespace field_use

}  // namespace dtq::tree
