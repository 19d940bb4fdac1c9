#include "runtime/trace/formats/recording/stored_symbols.h"

#include <algorithm>

#include "runtime/trace/formats/recording/bytes.h"

namespace dtq::recording {

CodeAddress code_address(const Row& row, AddressSpace space, std::uint64_t address) {
  return {space == AddressSpace::kernel ? 0 : row.thread.pid, space, address};
}

std::string encode(const std::vector<SymbolEntry>& entries) {
  std::string out;
  put_number(out, entries.size());
  Time previous = 0;
  for (const auto& [place, time, symbol] : entries) {
    put_signed(out, static_cast<Word>(time - previous));
    put_signed(out, place.pid);
    put_number(out, place.space == AddressSpace::user ? 1 : 0);
    put_number(out, place.address);
    put_string(out, symbol.module);
    put_string(out, symbol.function);
    put_number(out, symbol.offset);
    previous = time;
  }
  const auto has_line = [](const SymbolEntry& entry) { return !entry.symbol.location.empty(); };
  if (std::ranges::any_of(entries, has_line)) {
    for (const SymbolEntry& entry : entries) {
      put_string(out, entry.symbol.location);
    }
  }
  return out;
}

void StoredSymbols::add(std::string_view head) {
  ByteReader in(head);
  Time time = 0;
  std::vector<Symbol*> added;
  for (std::size_t left = in.count(); left > 0; --left) {
    time += static_cast<Time>(in.signed_number());
    const CodeAddress place = {static_cast<std::int32_t>(in.signed_number()),
                               in.number_up_to(1) == 1 ? AddressSpace::user : AddressSpace::kernel,
                               in.number()};
    Symbol symbol = {std::string(in.string()), std::string(in.string()), in.number()};
    added.push_back(&(symbols_[place][time] = std::move(symbol)));
  }
  if (!in.empty()) {
    for (Symbol* symbol : added) {
      symbol->location = in.string();
    }
  }
}

const Symbol* StoredSymbols::find(const CodeAddress& place, Time time) const {
  const auto found = symbols_.find(place);
  if (found == symbols_.end()) {
    return nullptr;
  }
  const auto later = found->second.upper_bound(time);
  return &(later == found->second.begin() ? later : std::prev(later))->second;
}

}  // namespace dtq::recording
