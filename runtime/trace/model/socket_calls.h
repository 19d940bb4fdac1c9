// The calls at whose return a live back end tells of a socket. It is C, and C++.
#pragma once

#include "runtime/trace/model/event_kinds.h"

#ifdef __cplusplus
namespace dtq {
#endif

// The socket is the call's first argument, or its result.
enum SocketCall { no_socket_call, changes_socket, makes_socket };  // NOLINT(performance-enum-size)

// By the numbers of x86-64, and of its 32-bit ABI.
static inline enum SocketCall socket_call(__u64 number) {
  switch (number) {
    case 42:  // connect
    case 49:  // bind
    case 50:  // listen
    case narrow_calls + 361:
    case narrow_calls + 362:
    case narrow_calls + 363:
      return changes_socket;
    case 43:   // accept
    case 288:  // accept4
    case narrow_calls + 364:
      return makes_socket;
    default:
      return no_socket_call;
  }
}

#ifdef __cplusplus
}  // namespace dtq
#endif
