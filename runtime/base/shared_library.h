#pragma once

#include <string>

namespace dtq {

// A library that few runs need, and that would slow the start of all if it were linked. It stays
// loaded. Failures throw Error, naming the Debian package.
class SharedLibrary {
 public:
  SharedLibrary(const char* file, std::string package);

  void* find(const char* symbol) const;
  std::string folder() const;
  void* handle() const { return handle_; }

 private:
  std::string package_;
  void* handle_;
};

}  // namespace dtq

// Declares a member that is the library's function of that name.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DTQ_FUNCTION_FROM(library, name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>((library).find(#name))
// NOLINTEND(bugprone-macro-parentheses)
