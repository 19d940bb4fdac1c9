#include "runtime/trace/symbols/function_table.h"

#include <algorithm>
#include <limits>

#include "runtime/trace/symbols/names.h"

namespace dtq::symbols {

void FunctionTable::add(const ElfSymbol& symbol) {
  constexpr std::uint64_t most = std::numeric_limits<std::uint32_t>::max();
  if (names_.size() > most) {
    return;
  }
  functions_.push_back({symbol.address, static_cast<std::uint32_t>(std::min(symbol.size, most)),
                        static_cast<std::uint32_t>(names_.size()), symbol.is_local,
                        symbol.has_size});
  names_ += symbol.name;
  names_ += '\0';
}

void FunctionTable::finish() {
  std::ranges::sort(functions_, [&](const Function& left, const Function& right) {
    if (left.address != right.address) {
      return left.address < right.address;
    }
    if (left.has_size != right.has_size) {
      return left.has_size;
    }
    return is_better_alias(name_of(left), left.is_local, name_of(right), right.is_local);
  });
  // What starts inside a function of known size is an alias of it, or a label in it.
  std::vector<Function> kept;
  for (const Function& function : functions_) {
    const std::uint64_t distance = kept.empty() ? 0 : function.address - kept.back().address;
    const bool is_inside =
        !kept.empty() &&
        (distance == 0 || (kept.back().has_size && distance < kept.back().size &&
                           (!function.has_size || distance + function.size < kept.back().size)));
    if (!is_inside) {
      kept.push_back(function);
    }
  }
  functions_ = std::move(kept);
}

const FunctionTable::Function* FunctionTable::find(std::uint64_t address) const {
  const auto after = std::ranges::upper_bound(functions_, address, {}, &Function::address);
  if (after == functions_.begin()) {
    return nullptr;
  }
  const Function& function = *std::prev(after);
  return address - function.address < function.size ? &function : nullptr;
}

const Extents::value_type* extent_at(const Extents& extents, std::uint64_t address) {
  const auto after = extents.upper_bound(address);
  if (after == extents.begin()) {
    return nullptr;
  }
  const auto& extent = *std::prev(after);
  return address - extent.first < extent.second.size ? &extent : nullptr;
}

}  // namespace dtq::symbols
