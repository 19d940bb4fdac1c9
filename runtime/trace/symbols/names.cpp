#include "runtime/trace/symbols/names.h"

#include <cxxabi.h>

// Else the header declares basename(), and not as the C library does.
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <tuple>

namespace dtq::symbols {

std::string demangle(std::string_view name) {
  if (!name.starts_with("_Z") && !name.starts_with("_R")) {
    return std::string(name);
  }
  // LLVM numbers a local function that it has moved between units.
  const std::size_t end = std::min({name.find('@'), name.find(".llvm."), name.size()});
  const std::string mangled(name.substr(0, end));
  // Rust's legacy names are also valid C++, so they go first.
  std::unique_ptr<char, decltype(&std::free)> plain(rust_demangle(mangled.c_str(), 0), &std::free);
  if (!plain && name.starts_with("_Z")) {
    plain.reset(abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr));
  }
  if (!plain) {
    return std::string(name);
  }
  return std::string(plain.get()).append(name.ends_with("@plt") ? "@plt" : "");
}

bool is_better_alias(std::string_view name, bool is_local, std::string_view other,
                     bool is_other_local) {
  const auto rank = [](std::string_view text, bool is_hidden) {
    return std::tuple(is_hidden, text.find_first_not_of('_'), text.size(), text);
  };
  return rank(name, is_local) < rank(other, is_other_local);
}

}  // namespace dtq::symbols
