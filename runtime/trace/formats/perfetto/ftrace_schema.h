// Perfetto keeps none of the kernel's formats. It turns each tracepoint into a message, whose names
// are in its own source, or for newer tracepoints in the trace.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dtq::perfetto {

struct FtraceField {
  enum class Type : char {
    int32 = 'i',
    int64 = 'l',
    uint64 = 'u',
    text = 's',
    // The number of an interned name.
    kernel_symbol = 'k',
    // As makedev() gives it, which is not how the kernel has it.
    device = 'd',
  };

  std::uint32_t id;
  Type type;
  std::string name;
  // Of a repeated field: "args[0]" and so on.
  std::vector<std::string> elements = {};
};

struct FtraceSchema {
  std::string group;
  std::string name;
  std::vector<FtraceField> fields = {};

  // For a field of FtraceEvent. Nothing if it is of a later Perfetto.
  static std::optional<FtraceSchema> known(std::uint32_t id);
  // From a DescriptorProto.
  static FtraceSchema described(std::string_view group, std::string_view descriptor);
};

}  // namespace dtq::perfetto
