#include "runtime/trace/formats/perf_data/known_chains.h"

#include "runtime/base/text_hash.h"

namespace dtq::perf {

KnownChains::Texts& KnownChains::find(std::string_view chain, const Context& context) {
  constexpr std::size_t places = 1024;
  if (entries_.empty()) {
    entries_.resize(places);
  }
  Entry& entry = entries_[(TextHash()(chain) + static_cast<std::uint32_t>(context.pid)) % places];
  if (entry.context != context || entry.chain != chain) {
    entry.context = context;
    entry.chain = chain;
    entry.texts = {};
  }
  return entry.texts;
}

}  // namespace dtq::perf
