#pragma once

#include <dtq/error.h>

namespace dtq {

// What was asked for is ill-formed, or does not fit together.
class __attribute__((visibility("default"))) UsageError : public Error {
 public:
  using Error::Error;
};

// The exit statuses, besides 0 and a script's own.
namespace status {

inline constexpr int error = 1;
inline constexpr int usage = 2;
inline constexpr int failed_check = 3;
inline constexpr int untrusted = 4;
inline constexpr int failed_command = 5;

}  // namespace status
}  // namespace dtq
