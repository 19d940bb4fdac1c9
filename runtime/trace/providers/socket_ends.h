// Asks the kernel for the two ends of another process's socket, without privilege.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/base/word.h"
#include "runtime/trace/model/event.h"

namespace dtq {

struct SocketEnds {
  // 0 for a Unix socket.
  Word protocol = 0;
  // Each is a `struct sockaddr`. The peer is empty if there is none.
  std::string local = {};
  std::string peer = {};

  // Those of a `socket_seen`.
  std::vector<Part> parts() const {
    return {{local_address_part, local}, {peer_address_part, peer}};
  }
};

// Nothing unless the descriptor is an Internet or a Unix socket, and ours to look at.
std::optional<SocketEnds> read_socket_ends(TaskId task, int descriptor);

}  // namespace dtq
