// Addresses of code, by name.
//
// A source gives a stack as text: one frame for each line, innermost first, each line ending in a
// newline. So equal stacks are equal whichever process they came from, and a recording needs no
// binaries to show them. A script holds a stack as a list of frame ids; see StringPool.
#pragma once

#include <cstdint>
#include <string>

namespace dtq {

enum class AddressSpace : std::uint8_t { kernel, user };

struct Symbol {
  // "vmlinux", or a file's name without its folder. Empty if nothing is known of the address.
  std::string module = {};
  // Demangled. Empty if only the module is known.
  std::string function = {};
  // From the start of the function, or else of the module's file, or else the address itself.
  std::uint64_t offset = 0;
  // "/src/log.cpp:41", if the plan reads lines and this one is known. It is no part of text().
  std::string location = {};

  // As a frame: "libc.so.6`write+0x14", "libc.so.6`0x8a2d0" or "0x7f3a00001000".
  std::string text() const;
  bool operator==(const Symbol&) const = default;
};

}  // namespace dtq
