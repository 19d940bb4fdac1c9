// What <dtq/probe.h> says about one place in a program.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/probe.h"

namespace dtq::live::app {

// As the header numbers them.
enum class ValueType : std::uint8_t { integer = 1, natural, pointer, string, single, real };

struct Argument {
  // Fit for `args->NAME`, and unlike those of the other arguments.
  std::string name;
  ValueType type;

  bool has_fractions() const { return type == ValueType::single || type == ValueType::real; }
  bool operator==(const Argument&) const = default;
};

struct Description {
  std::string provider;
  std::string name;
  std::vector<std::string> keywords = {};
  std::vector<Argument> arguments = {};

  ProbeName probe() const { return {"app", provider, "", name}; }
  // As an area's table and its rules have it.
  std::string key() const { return provider + ':' + name; }
  // Whether it is in one of dtq's own preloaded libraries, and so no `app` probe.
  bool is_internal() const { return provider.starts_with("dtq_"); }
  bool operator==(const Description&) const = default;
};

// Of a site's text, or of a probe's key. Nothing if the text is neither, or the types do not fit.
std::optional<Description> parse_description(std::uint32_t types, std::string_view text);

// The sites that a program or a library has notes for. None if it is not ELF.
std::vector<Description> read_descriptions(const std::string& path);

// Those in all the files that a process has loaded.
std::vector<Description> loaded_sites(std::int32_t pid);

}  // namespace dtq::live::app
