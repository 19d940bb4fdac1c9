#pragma once

#include <string>
#include <string_view>

namespace dtq {

// The bytes of a `struct sockaddr` as text: "127.0.0.1:80", "[::1]:80", a path, "@" and an abstract
// name, or "<unnamed>". Of any other only the family is shown, and too few bytes are "<none>".
std::string socket_address_text(std::string_view bytes);

}  // namespace dtq
