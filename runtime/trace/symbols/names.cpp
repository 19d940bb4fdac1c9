#include "runtime/trace/symbols/names.h"

// Else the header declares basename(), and not as the C library does.
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <stdexcept>
#include <tuple>

namespace dtq::symbols {

namespace {

// A short name can refer to its own parts so often that it has no end when it is spelt out. The
// library can be stopped only by an exception.
void append_piece(const char* piece, std::size_t size, void* name) {
  constexpr std::size_t longest = std::size_t{1} << 20;
  if (static_cast<std::string*>(name)->append(piece, size).size() > longest) {
    throw std::length_error("a demangled name");
  }
}

std::optional<std::string> demangle_with(decltype(&rust_demangle_callback) demangler,
                                         const std::string& mangled, int options) {
  std::string name;
  try {
    return demangler(mangled.c_str(), options, append_piece, &name) != 0 ? std::optional(name)
                                                                         : std::nullopt;
  } catch (const std::length_error&) {
    return std::nullopt;
  }
}

}  // namespace

std::string demangle(std::string_view name) {
  if (!name.starts_with("_Z") && !name.starts_with("_R")) {
    return std::string(name);
  }
  // LLVM numbers a local function that it has moved between units.
  const std::size_t end = std::min({name.find('@'), name.find(".llvm."), name.size()});
  const std::string mangled(name.substr(0, end));
  // Rust's legacy names are also valid C++, so they go first.
  std::optional<std::string> plain = demangle_with(rust_demangle_callback, mangled, 0);
  if (!plain && name.starts_with("_Z")) {
    plain = demangle_with(cplus_demangle_v3_callback, mangled, DMGL_PARAMS | DMGL_TYPES);
  }
  if (!plain) {
    return std::string(name);
  }
  return plain->append(name.ends_with("@plt") ? "@plt" : "");
}

bool is_better_alias(std::string_view name, bool is_local, std::string_view other,
                     bool is_other_local) {
  const auto rank = [](std::string_view text, bool is_hidden) {
    return std::tuple(is_hidden, text.find_first_not_of('_'), text.size(), text);
  };
  return rank(name, is_local) < rank(other, is_other_local);
}

}  // namespace dtq::symbols
