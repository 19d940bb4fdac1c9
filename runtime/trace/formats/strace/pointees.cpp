#include "runtime/trace/formats/strace/pointees.h"

#include <arpa/inet.h>
#include <linux/sched.h>
#include <sys/un.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "runtime/base/input/cursor.h"
#include "runtime/trace/formats/strace/scanning.h"
#include "runtime/trace/formats/strace/values.h"

namespace dtq::strace {
namespace {

// Where what a structure points to lies, counted from the structure.
constexpr std::uint64_t name_distance = 1 << 17;
constexpr std::uint64_t control_distance = 2 << 17;
// Together these stay within the room that a stand-in address has.
constexpr std::size_t max_strings = 100;
constexpr std::uint64_t string_room = 1 << 17;

// The first of a structure's members that begins with `start`, without that. Empty if none does.
std::string_view member(std::string_view structure, std::string_view start) {
  if (!take(structure, "{") || !take_suffix(structure, "}")) {
    return {};
  }
  while (!structure.empty()) {
    if (const std::string_view value = take_value(structure); value.starts_with(start)) {
      return value.substr(start.size());
    }
  }
  return {};
}

// With `-X raw`, what is in network byte order is shown as a string of its bytes.
bool append_raw(std::string_view text, std::size_t size, std::string& bytes) {
  LoggedString raw;
  if (!take_string(text, raw) || raw.bytes.size() != size) {
    return false;
  }
  bytes += raw.bytes;
  return true;
}

// Such as htons(80).
bool append_big_endian(std::string_view text, std::size_t size, std::string& bytes) {
  if (!take(text, "htons(") && !take(text, "htonl(")) {
    return append_raw(text, size, bytes);
  }
  const std::optional<Word> number = take_suffix(text, ")") ? evaluate(text) : std::nullopt;
  for (std::size_t left = size; number && left > 0; --left) {
    bytes += static_cast<char>(*number >> (8 * (left - 1)));
  }
  return number.has_value();
}

// `text` begins with the host's address in quotes.
bool append_host(int family, std::string_view text, std::string& bytes) {
  LoggedString host;
  in6_addr parsed = {};
  if (!take_string(text, host) || inet_pton(family, host.bytes.c_str(), &parsed) != 1) {
    return false;
  }
  bytes += bytes_of(parsed).substr(0, family == AF_INET ? sizeof(in_addr) : sizeof parsed);
  return true;
}

// Each of these three appends what follows the family, and says whether that was all of it.

bool append_ipv4(std::string_view text, std::string& bytes) {
  if (!append_big_endian(member(text, "sin_port="), sizeof(in_port_t), bytes) ||
      !(append_host(AF_INET, member(text, "sin_addr=inet_addr("), bytes) ||
        append_raw(member(text, "sin_addr="), sizeof(in_addr), bytes))) {
    return false;
  }
  bytes.resize(sizeof(sockaddr_in));
  return true;
}

bool append_ipv6(std::string_view text, std::string& bytes) {
  const std::string_view flow = member(text, "sin6_flowinfo=");
  if (!append_big_endian(member(text, "sin6_port="), sizeof(in_port_t), bytes)) {
    return false;
  }
  // An old strace writes the flow as a bare number, which it takes from memory as it is.
  if (const std::optional<Word> number = evaluate(flow)) {
    bytes += bytes_of(static_cast<std::uint32_t>(*number));
  } else if (!append_big_endian(flow, sizeof(std::uint32_t), bytes)) {
    return false;
  }
  if (!append_host(AF_INET6, member(text, "inet_pton(AF_INET6, "), bytes) &&
      !append_raw(member(text, "sin6_addr="), sizeof(in6_addr), bytes)) {
    return false;
  }
  // That of a link-local address is shown as the interface's name.
  const std::optional<Word> scope = evaluate(member(text, "sin6_scope_id="));
  if (scope) {
    bytes += bytes_of(static_cast<std::uint32_t>(*scope));
  }
  return scope.has_value();
}

bool append_local(std::string_view text, std::string& bytes) {
  // An old strace calls the member "path".
  std::string_view path =
      contains(text, ", sun_path=") ? member(text, "sun_path=") : member(text, "path=");
  const bool is_abstract = take(path, "@");
  LoggedString name;
  if (!take_string(path, name)) {
    return false;
  }
  bytes.append(is_abstract ? 1 : 0, '\0');
  bytes += name.bytes;
  if (!name.is_cut) {
    bytes.resize(std::max(bytes.size(), sizeof(sockaddr_un)));
  }
  return !name.is_cut;
}

bool append_other(std::string_view text, std::string& bytes) {
  std::string_view data = member(text, "sa_data=");
  if (LoggedString logged; take_string(data, logged)) {
    bytes += logged.bytes;
  }
  return bytes.size() >= sizeof(sockaddr);
}

void add_socket_address(std::string_view text, std::uint64_t address, EventBlock& events) {
  const std::string_view name = member(text, "sa_family=");
  // An old strace has another name for it.
  const std::optional<Word> family = name == "AF_FILE" ? AF_UNIX : evaluate(name);
  if (!family) {
    return;
  }
  std::string bytes(bytes_of(static_cast<sa_family_t>(*family)));
  const bool is_whole = (family == AF_INET && append_ipv4(text, bytes)) ||
                        (family == AF_INET6 && append_ipv6(text, bytes)) ||
                        (family == AF_UNIX && append_local(text, bytes)) ||
                        (family == AF_UNSPEC && append_other(text, bytes));
  events.add_part({memory_part, bytes, address, !is_whole});
}

// The elements of [a, b], without a `...` at the end.
std::vector<std::string_view> elements(std::string_view text) {
  std::vector<std::string_view> all;
  for (const bool is_list = take(text, "[") && take_suffix(text, "]"); is_list && !text.empty();) {
    if (const std::string_view value = take_value(text); !value.starts_with("...")) {
      all.push_back(value);
    }
  }
  return all;
}

// The headers of control messages, and the descriptors in them.
void add_control(std::string_view text, std::uint64_t address, EventBlock& events) {
  for (const std::string_view message : elements(text)) {
    const std::optional<Word> size = evaluate(member(message, "cmsg_len="));
    if (!size) {
      return;
    }
    const cmsghdr header = {static_cast<std::size_t>(*size),
                            static_cast<int>(evaluate(member(message, "cmsg_level=")).value_or(-1)),
                            static_cast<int>(evaluate(member(message, "cmsg_type=")).value_or(-1))};
    std::string bytes(bytes_of(header));
    if (header.cmsg_level == SOL_SOCKET && header.cmsg_type == SCM_RIGHTS) {
      for (const std::string_view number : elements(member(message, "cmsg_data="))) {
        bytes += bytes_of(static_cast<int>(evaluate(number).value_or(-1)));
      }
    }
    events.add_part({memory_part, bytes, address, bytes.size() < header.cmsg_len});
    address += CMSG_ALIGN(header.cmsg_len);
  }
}

// msg_name and msg_control, with their sizes.
void add_message_header(std::string_view text, std::uint64_t address, EventBlock& events) {
  // The addresses of the messages in a vector are further apart than their headers.
  const std::uint64_t name_address = address + name_distance + ((address % name_distance) * 2);
  if (const std::optional<Word> size = evaluate(member(text, "msg_controllen="))) {
    const std::array control = {*size == 0 ? 0 : static_cast<Word>(address + control_distance),
                                *size};
    events.add_part(
        {memory_part, bytes_of(control), address + offsetof(msghdr, msg_control), true});
    if (address % name_distance == 0) {
      add_control(member(text, "msg_control="), address + control_distance, events);
    }
  }
  const std::string_view name = member(text, "msg_name=");
  const std::optional<Word> pointer =
      is_pointee(name) ? static_cast<Word>(name_address) : evaluate(name);
  if (!pointer) {
    return;
  }
  std::string bytes(bytes_of(*pointer));
  if (const std::optional<Word> size = evaluate(member(text, "msg_namelen="))) {
    bytes += bytes_of(static_cast<socklen_t>(*size));
  }
  events.add_part({memory_part, bytes, address, true});
  add_socket_address(name, name_address, events);
}

void add_messages(std::string_view text, std::uint64_t address, EventBlock& events) {
  constexpr std::size_t most_messages = 1024;
  const std::vector<std::string_view> messages = elements(text);
  for (std::size_t i = 0; i < std::min(messages.size(), most_messages); ++i) {
    const std::uint64_t start = address + (i * sizeof(mmsghdr));
    add_message_header(member(messages[i], "msg_hdr="), start, events);
    if (const std::optional<Word> size = evaluate(member(messages[i], "msg_len="))) {
      events.add_part({memory_part, bytes_of(static_cast<std::uint32_t>(*size)),
                       start + offsetof(mmsghdr, msg_len)});
    }
  }
}

// strace leaves out a mode of 0 that the flags make no use of.
void add_open_how(std::string_view text, std::string_view machine, std::uint64_t address,
                  EventBlock& events) {
  const std::string_view mode = member(text, "mode=");
  std::string bytes;
  for (const std::string_view value :
       {member(text, "flags="), mode.empty() ? "0" : mode, member(text, "resolve=")}) {
    const std::optional<Word> number = evaluate(value, machine);
    if (!number) {
      break;
    }
    bytes += bytes_of(*number);
  }
  if (!bytes.empty()) {
    events.add_part({memory_part, bytes, address, true});
  }
}

// `text` is such as [16], or [128 => 16] where the call changed it.
void add_int(std::string_view text, bool has_returned, std::uint64_t address, EventBlock& events) {
  if (!take(text, "[") || !take_suffix(text, "]")) {
    return;
  }
  // An old strace writes [128->16].
  for (const std::string_view arrow : {" => ", "->"}) {
    if (const std::size_t at = text.find(arrow); at != npos) {
      text = has_returned ? text.substr(at + arrow.size()) : text.substr(0, at);
    }
  }
  if (const std::optional<Word> size = evaluate(text)) {
    events.add_part({memory_part, bytes_of(static_cast<socklen_t>(*size)), address});
  }
}

// The flags, and the pidfd: {flags=CLONE_PIDFD, pidfd=0x7ffc, ...} => {pidfd=[3]}.
void add_clone_arguments(std::string_view text, std::uint64_t address, EventBlock& events) {
  constexpr std::string_view arrow = " => ";
  const std::size_t end = text.find(arrow);
  std::string bytes;
  if (const std::optional<Word> flags = evaluate(member(text.substr(0, end), "flags="))) {
    bytes += bytes_of(*flags);
    if ((*flags & CLONE_PIDFD) != 0) {
      bytes += bytes_of(address + name_distance);
    }
    events.add_part({memory_part, bytes, address, true});
  }
  if (end != npos) {
    add_int(member(text.substr(end + arrow.size()), "pidfd="), true, address + name_distance,
            events);
  }
}

// `text` is such as ["ls", "-l"]. Adds the pointers at `address`, and the strings further on.
void add_string_vector(std::string_view text, std::uint64_t address, EventBlock& events) {
  take(text, "[");
  std::string pointers;
  LoggedString string;
  for (std::size_t count = 1; count <= max_strings && take_string(text, string); ++count) {
    const bool is_cut = string.is_cut || string.bytes.size() >= string_room;
    string.bytes.resize(is_cut ? std::min<std::size_t>(string.bytes.size(), string_room)
                               : string.bytes.size() + 1);
    events.add_part({memory_part, string.bytes, address + (count * string_room), is_cut});
    pointers += bytes_of(address + (count * string_room));
    take(text, ", ");
  }
  const bool is_whole = text == "]";
  if (is_whole) {
    pointers += bytes_of(std::uint64_t{0});
  }
  if (!pointers.empty()) {
    events.add_part({memory_part, pointers, address, !is_whole});
  }
}

void add_descriptor_pair(std::string_view text, std::uint64_t address, EventBlock& events) {
  if (!take(text, "[") || !take_suffix(text, "]")) {
    return;
  }
  const std::optional<Word> first = evaluate(take_value(text));
  const std::optional<Word> second = evaluate(take_value(text));
  if (first && second) {
    const std::array pair = {static_cast<int>(*first), static_cast<int>(*second)};
    events.add_part({memory_part, bytes_of(pair), address});
  }
}

}  // namespace

void add_pointee(ArgumentForm form, std::string_view text, std::string_view machine,
                 bool has_returned, std::uint64_t address, EventBlock& events) {
  if (text.starts_with("[\"") || (text == "[]" && form == ArgumentForm::texts)) {
    add_string_vector(text, address, events);
  } else if (form == ArgumentForm::descriptor_pair) {
    add_descriptor_pair(text, address, events);
  } else if (text.starts_with("{sa_family=")) {
    add_socket_address(text, address, events);
  } else if (text.starts_with("{msg_name=")) {
    add_message_header(text, address, events);
  } else if (text.starts_with("[{msg_hdr=")) {
    add_messages(text, address, events);
  } else if (text.starts_with("{flags=") && contains(text, ", exit_signal=")) {
    add_clone_arguments(text, address, events);
  } else if (text.starts_with("{flags=") && contains(text, ", resolve=")) {
    add_open_how(text, machine, address, events);
  } else if (form == ArgumentForm::integer) {
    add_int(text, has_returned, address, events);
  }
}

}  // namespace dtq::strace
