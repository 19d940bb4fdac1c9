#pragma once

#include <cstdint>
#include <string>

namespace dtq {

// Which part a description ends with when it has fewer than four: -P, -m, -f, or -n and -s.
enum class LastPart : std::uint8_t { provider, module, function, name };

struct ScriptText {
  // For messages, and the value of $0.
  std::string name;
  // As saved, in whatever encoding.
  std::string text;
  LastPart last_part = LastPart::name;
};

// "-" is standard input. Throws Error.
ScriptText read_script(const std::string& path);

}  // namespace dtq
