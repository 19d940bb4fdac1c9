#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/formats/perf_data/description.h"

namespace dtq::perf {

// The text of recent call chains. A program has few hot ones, and naming one takes several look-ups
// for each frame.
class KnownChains {
 public:
  // What a chain's text depends on, besides its addresses.
  struct Context {
    const Event* event = nullptr;
    std::int32_t pid = 0;
    // See Symbolizer::changes().
    std::uint64_t changes = 0;

    bool operator==(const Context&) const = default;
  };

  // Worked out when first needed.
  struct Texts {
    std::optional<std::string> kernel;
    std::optional<std::string> user;
  };

  // Blank if the chain is new. The reference lasts until the next call.
  Texts& find(std::string_view chain, const Context& context);

 private:
  struct Entry {
    Context context;
    std::string chain;
    Texts texts;
  };

  // Each chain has one place, which it takes from any other.
  std::vector<Entry> entries_;
};

}  // namespace dtq::perf
