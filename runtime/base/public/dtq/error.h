#pragma once

#include <stdexcept>

namespace dtq {

// A failure that ends the run. The message is fit to be shown as it is: it names the file or the
// option, the cause and, where there is one, the fix.
class __attribute__((visibility("default"))) Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace dtq
