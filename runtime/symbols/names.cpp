#include "runtime/symbols/names.h"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <tuple>
#include <utility>

namespace dtq::symbols {
namespace {

// Such as "::h5a1c0de5a1c0de00".
constexpr std::size_t rust_hash_size = 19;

bool has_rust_hash(std::string_view name) {
  return name.size() > rust_hash_size &&
         name.substr(name.size() - rust_hash_size).starts_with("::h") &&
         name.find_last_not_of("0123456789abcdef") == name.size() - rust_hash_size + 2;
}

// The character that "$LT$" or "$u7b$" stands for, given what is between the dollars; or 0.
char rust_character(std::string_view code) {
  constexpr auto codes = std::to_array<std::pair<std::string_view, char>>({{"SP", '@'},
                                                                           {"BP", '*'},
                                                                           {"RF", '&'},
                                                                           {"LT", '<'},
                                                                           {"GT", '>'},
                                                                           {"LP", '('},
                                                                           {"RP", ')'},
                                                                           {"C", ','}});
  for (const auto& [spelling, character] : codes) {
    if (code == spelling) {
      return character;
    }
  }
  char character = 0;
  if (code.starts_with('u')) {
    std::from_chars(code.data() + 1, code.data() + code.size(), character, 16);
  }
  return character;
}

std::string unescape_rust(std::string_view name) {
  std::string text;
  while (!name.empty()) {
    const std::size_t close = name.starts_with('$') ? name.find('$', 1) : std::string_view::npos;
    const char escaped =
        close == std::string_view::npos ? '\0' : rust_character(name.substr(1, close - 1));
    std::size_t taken = 1;
    if (escaped != 0) {
      text += escaped;
      taken = close + 1;
    } else if (name.starts_with("..")) {
      text += "::";
      taken = 2;
    } else if (!name.starts_with("_$") || (!text.empty() && !text.ends_with("::"))) {
      text += name.front();
    }
    name.remove_prefix(taken);
  }
  return text;
}

}  // namespace

std::string demangle(std::string_view name) {
  if (!name.starts_with("_Z")) {
    return std::string(name);
  }
  // LLVM numbers a local function that it has moved between units.
  const std::size_t end = std::min({name.find('@'), name.find(".llvm."), name.size()});
  const std::string mangled(name.substr(0, end));
  const std::unique_ptr<char, decltype(&std::free)> plain(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), &std::free);
  if (!plain) {
    return std::string(name);
  }
  const std::string_view text = plain.get();
  if (has_rust_hash(text)) {
    return unescape_rust(text.substr(0, text.size() - rust_hash_size));
  }
  return std::string(text).append(name.ends_with("@plt") ? "@plt" : "");
}

bool is_better_alias(std::string_view name, bool is_local, std::string_view other,
                     bool is_other_local) {
  const auto rank = [](std::string_view text, bool is_hidden) {
    return std::tuple(is_hidden, text.find_first_not_of('_'), text.size(), text);
  };
  return rank(name, is_local) < rank(other, is_other_local);
}

}  // namespace dtq::symbols
