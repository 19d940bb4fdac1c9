#pragma once

// The exit statuses, besides 0 and a script's own.
namespace dtq::status {

inline constexpr int error = 1;
inline constexpr int usage = 2;
inline constexpr int failed_check = 3;
inline constexpr int untrusted = 4;
inline constexpr int failed_command = 5;

}  // namespace dtq::status
