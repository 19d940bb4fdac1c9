#include "runtime/base/shared_library.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>
#include <climits>
#include <utility>

#include "runtime/base/error.h"

namespace dtq {

SharedLibrary::SharedLibrary(const char* file, std::string package)
    : package_(std::move(package)), handle_(dlopen(file, RTLD_NOW)) {
  if (handle_ == nullptr) {
    throw Error(fmt::format("this needs the package {} ({})", package_, dlerror()));
  }
}

std::string SharedLibrary::folder() const {
  std::array<char, PATH_MAX> path = {};
  dlinfo(handle_, RTLD_DI_ORIGIN, path.data());
  return path.data();
}

void* SharedLibrary::find(const char* symbol) const {
  void* address = dlsym(handle_, symbol);
  if (address == nullptr) {
    throw Error(fmt::format("this needs a newer {}: the one here lacks {}", package_, symbol));
  }
  return address;
}

}  // namespace dtq
