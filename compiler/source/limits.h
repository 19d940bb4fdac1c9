// Past these a script is refused at once. They keep compiling quick and the stack shallow.
#pragma once

#include <cstddef>

namespace dtq::limits {

inline constexpr std::size_t script_bytes = std::size_t{4} << 20;
// Open parentheses, brackets and braces.
inline constexpr std::size_t bracket_depth = 100;
// Operators, statements, declarators, types or inlines within one another.
inline constexpr std::size_t tree_depth = 500;
// Operands and operators in all clauses, with inlines expanded.
inline constexpr std::size_t operations = 100'000;
// In one clause or declaration. This is known before it is parsed, which takes far longer.
inline constexpr std::size_t item_tokens = 250'000;
inline constexpr std::size_t keys = 10;
// Of one type, and of all the variables in one scope.
inline constexpr std::size_t object_bytes = std::size_t{8} << 20;

}  // namespace dtq::limits
