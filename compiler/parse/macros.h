#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/source_file.h"
#include "runtime/abi/catalogue.h"

namespace dtq {

// The values of $1, $target, $pid and the like.
class Macros {
 public:
  // `tracer` is the dtq that made a recording, which stands in for this one.
  Macros(std::vector<std::string> arguments, std::optional<std::int32_t> target,
         std::optional<Tracer> tracer);

  // The value of `reference`, which is "$name" or "$$name".
  std::string expand(std::string_view reference, const Location& where, bool has_defaults);

  // A probe description with each macro in it replaced.
  std::string expand_description(const Location& description, bool has_defaults);

  // Throws Error for an argument that no script refers to.
  void require_all_used() const;

 private:
  std::string argument(std::size_t number, bool as_string, const Location& where,
                       bool has_defaults);

  std::vector<std::string> arguments_;
  std::vector<bool> is_used_;
  std::optional<std::int32_t> target_;
  Tracer tracer_;
};

}  // namespace dtq
