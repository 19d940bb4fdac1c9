// What an argument of a system call can be: how many of its bits count, and what they mean.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/base/word.h"

namespace dtq {

enum class ArgumentWidth : std::uint8_t {
  word,
  signed_word,
  signed_int,
  unsigned_int,
  // A user or a group: unsigned, but for -1.
  id,
  // 64 bits. A 32-bit program passes them in two registers, which on Arm begin at an even one.
  wide,
  // The same, but in two registers on every machine, of which 64-bit ones use only the first.
  halves,
  // The same as `wide`, but with the upper half first.
  swapped_halves,
};

enum class ArgumentForm : std::uint8_t {
  number,
  octal,
  address,
  // Flags, or one of several constants.
  names,
  // What it means depends on an earlier argument, after whose value another type is named.
  dependent,
  signal,
  descriptor,
  // A descriptor from which a path starts, or AT_FDCWD.
  directory,

  // The rest are pointers.
  path,
  // A string that the kernel does not look up as a file.
  text,
  // An array of strings that ends with NULL.
  texts,
  // The size of these two is the next argument.
  input,
  socket_address,
  // The call fills in the rest. The size of the first two is its result.
  output,
  output_text,
  descriptor_pair,
  integer,
};

struct ArgumentType {
  std::string_view name;
  ArgumentWidth width = ArgumentWidth::word;
  ArgumentForm form = ArgumentForm::address;
  // Lists of constants. `A..B` is all from A to B, in the order of linux_constants.cpp.
  std::string_view flags = {};
  std::string_view choices = {};
  // The bits that hold one of the choices.
  Word choice_bits = -1;

  bool is_string() const { return form == ArgumentForm::path || form == ArgumentForm::text; }
};

// Null if there is none of that name.
const ArgumentType* find_argument_type(std::string_view name);

// The upper half of a register that holds an int is whatever the program left there, so AT_FDCWD
// may come as -100 or as 4294967196.
constexpr Word argument_value(ArgumentWidth width, Word bits) {
  if (width < ArgumentWidth::signed_int || width > ArgumentWidth::id) {
    return bits;
  }
  const auto low = static_cast<std::int32_t>(bits);
  return width == ArgumentWidth::signed_int || (width == ArgumentWidth::id && low == -1)
             ? Word{low}
             : Word{static_cast<std::uint32_t>(low)};
}

// Such as "O_RDONLY|O_CLOEXEC". Bits that have no name are given as a number.
std::string names_of_value(const ArgumentType& type, Word value, std::string_view machine);

}  // namespace dtq
