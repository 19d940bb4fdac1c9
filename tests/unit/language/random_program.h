// Random well-typed D, together with a plain evaluator for it that shares nothing with the
// compiler.
#pragma once

#include <cstdint>
#include <string>

namespace dtq::test {

struct RandomProgram {
  std::string script;
  std::string expected_output;
};

// The clauses fire once, on `probe`.
RandomProgram make_random_program(std::uint64_t seed, const std::string& probe);

}  // namespace dtq::test
