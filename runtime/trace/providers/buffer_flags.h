// The bits of bufinfo_t's b_flags, as stdlib/io.d gives them to scripts.
#pragma once

namespace dtq {

inline constexpr int b_busy = 0x1;
inline constexpr int b_done = 0x2;
inline constexpr int b_error = 0x4;
inline constexpr int b_read = 0x40;
inline constexpr int b_write = 0x100;
inline constexpr int b_async = 0x400;
inline constexpr int b_flush = 0x100'0000;
inline constexpr int b_discard = 0x200'0000;
inline constexpr int b_meta = 0x400'0000;

}  // namespace dtq
