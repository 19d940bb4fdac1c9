// The calls at whose return a live back end tells of a socket. It is C, and C++.
#pragma once

#include <asm/unistd.h>

#include "runtime/trace/arch/host.h"
#include "runtime/trace/model/event_kinds.h"

#ifdef __cplusplus
namespace dtq::host {
#endif

// The socket is the call's first argument, or its result.
enum SocketCall { no_socket_call, changes_socket, makes_socket };  // NOLINT(performance-enum-size)

static inline enum SocketCall socket_call(__u64 number) {
  const __u64 narrow = number - narrow_calls;
  if (number == __NR_connect || number == __NR_bind || number == __NR_listen ||
      narrow == narrow_connect || narrow == narrow_bind || narrow == narrow_listen) {
    return changes_socket;
  }
  return number == __NR_accept || number == __NR_accept4 || narrow == narrow_accept ||
                 narrow == narrow_accept4
             ? makes_socket
             : no_socket_call;
}

#ifdef __cplusplus
}  // namespace dtq::host
#endif
