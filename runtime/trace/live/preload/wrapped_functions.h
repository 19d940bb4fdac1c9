// The probes of the preloaded libraries: which there are, and what their words mean.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/probe.h"
#include "runtime/inprocess/interpose/record.h"

namespace dtq::live::preload {

enum class Library : std::uint8_t { locks, memory, files, mpi };

struct WrappedFunction {
  interpose::Function id;
  std::string_view name;
  Library library;
  std::vector<interpose::Happening> probes;
  // The names of its first words, with spaces between. A lock's are known only by their places.
  std::string_view parameters = {};

  ProbeName probe_name(interpose::Happening happening) const;
  std::vector<std::string> parameter_names() const;
};

// In the order of their ids.
std::span<const WrappedFunction> wrapped_functions();

std::string_view provider_of(Library library);
std::string_view module_of(Library library);

// The types of args[0] and so on, for a probe of a lock.
std::vector<std::string> lock_argument_types(interpose::Happening happening);

}  // namespace dtq::live::preload
