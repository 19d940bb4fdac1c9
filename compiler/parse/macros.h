#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/parameters.h"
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

  // It takes the argument NAME=VALUE, or else the next one that has no name, or else its default.
  void declare_parameter(const ParameterDeclaration& declaration, const Location& where);
  // Null unless the script at `where` has declared it.
  const ScriptParameter* find_parameter(std::string_view reference, const Location& where) const;

  // A probe description with each macro in it replaced.
  std::string expand_description(const Location& description, bool has_defaults);

  // Throws Error for an argument that no script refers to.
  void require_all_used() const;

 private:
  std::string argument(std::size_t number, bool as_string, const Location& where,
                       bool has_defaults);

  std::optional<std::string> take_argument_for(const std::string& name);

  std::vector<std::string> arguments_;
  // Scripts that declare the same name share what was given for it, but not the default.
  std::map<std::string, std::optional<std::string>> given_;
  std::map<std::pair<const SourceFile*, std::string>, ScriptParameter> parameters_;
  std::size_t next_unnamed_ = 0;
  std::vector<bool> is_used_;
  std::optional<std::int32_t> target_;
  Tracer tracer_;
};

}  // namespace dtq
