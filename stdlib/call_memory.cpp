// What the arguments of a system call point to, as strace shows it.
#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/un.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "runtime/trace/arch/call_arguments.h"
#include "stdlib/library_builtins.h"

namespace dtq {
namespace {

std::string quoted(std::string_view bytes, bool is_cut) {
  constexpr std::string_view special = "\"\\\f\n\r\t\v";
  constexpr std::string_view letters = "\"\\fnrtv";
  std::string text = "\"";
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const auto byte = static_cast<unsigned char>(bytes[i]);
    const bool precedes_digit = i + 1 < bytes.size() && bytes[i + 1] >= '0' && bytes[i + 1] <= '7';
    if (const std::size_t place = special.find(bytes[i]); place != std::string_view::npos) {
      text += {'\\', letters[place]};
    } else if (byte >= ' ' && byte <= '~') {
      text += bytes[i];
    } else {
      text += fmt::format("\\{:0{}o}", byte, precedes_digit ? 3 : 1);
    }
  }
  return text + (is_cut ? "\"..." : "\"");
}

template <typename Value>
Value value_at(GuestMemory& memory, Word address, std::size_t offset = 0) {
  Value value = {};
  memory.read(static_cast<Word>(static_cast<std::uint64_t>(address) + offset),
              {reinterpret_cast<char*>(&value), sizeof value});
  return value;
}

// The dots tell of a cut, so it needs no warning.
std::string string_text(GuestMemory& memory, Word address, std::size_t most) {
  const GuestMemory::Extent extent = memory.readable(address);
  const std::string_view text = extent.bytes.substr(0, extent.bytes.find('\0'));
  return quoted(text.substr(0, most),
                text.size() > most || (extent.is_cut && text.size() == extent.bytes.size()));
}

std::string data_text(GuestMemory& memory, Word address, Word size) {
  const std::string_view held = size == 0 ? "" : memory.readable(address).bytes;
  const std::string_view shown = held.substr(0, std::min<std::uint64_t>(size, most_shown_bytes));
  return quoted(shown, std::cmp_less(shown.size(), size));
}

std::string strings_text(GuestMemory& memory, Word address) {
  std::vector<std::string> strings;
  try {
    while (const Word next = value_at<Word>(memory, address, strings.size() * sizeof(Word))) {
      if (strings.size() == most_shown_strings) {
        strings.emplace_back("...");
        break;
      }
      strings.push_back(string_text(memory, next, most_shown_bytes));
    }
  } catch (const Fault&) {
    if (strings.empty()) {
      throw;
    }
    strings.emplace_back("...");
  }
  return fmt::format("[{}]", fmt::join(strings, ", "));
}

std::string local_address_text(GuestMemory& memory, Word address, std::size_t size) {
  constexpr std::size_t start = offsetof(sockaddr_un, sun_path);
  const std::string_view held = memory.readable(address).bytes;
  const std::string_view name = held.substr(0, std::min(size, sizeof(sockaddr_un))).substr(start);
  if (name.empty()) {
    return "";
  }
  return name[0] == '\0' ? ", sun_path=@" + quoted(name.substr(1), false)
                         : ", sun_path=" + quoted(name.substr(0, name.find('\0')), false);
}

std::string socket_address_text(GuestMemory& memory, Word address, std::size_t size) {
  const auto family = value_at<sa_family_t>(memory, address);
  std::array<char, INET6_ADDRSTRLEN> host = {};
  std::string rest = ", ...";
  if (family == AF_UNIX && size >= sizeof family) {
    rest = local_address_text(memory, address, size);
  } else if (family == AF_INET && size >= sizeof(sockaddr_in)) {
    const auto whole = value_at<sockaddr_in>(memory, address);
    rest = fmt::format(", sin_port=htons({}), sin_addr=inet_addr(\"{}\")", ntohs(whole.sin_port),
                       inet_ntop(family, &whole.sin_addr, host.data(), host.size()));
  } else if (family == AF_INET6 && size >= sizeof(sockaddr_in6)) {
    const auto whole = value_at<sockaddr_in6>(memory, address);
    rest = fmt::format(
        ", sin6_port=htons({}), sin6_flowinfo=htonl({}), inet_pton(AF_INET6, \"{}\", &sin6_addr), "
        "sin6_scope_id={}",
        ntohs(whole.sin6_port), ntohl(whole.sin6_flowinfo),
        inet_ntop(family, &whole.sin6_addr, host.data(), host.size()), whole.sin6_scope_id);
  }
  return fmt::format("{{sa_family={}{}}}",
                     names_of_value(*find_argument_type("domain"), family, ""), rest);
}

}  // namespace

std::string pointee_text(GuestMemory& memory, ArgumentForm form, Word address, Word size) {
  if (address == 0 || size < 0) {
    return "";
  }
  try {
    switch (form) {
      case ArgumentForm::texts:
        return strings_text(memory, address);
      case ArgumentForm::input:
      case ArgumentForm::output:
        return data_text(memory, address, size);
      case ArgumentForm::socket_address:
        return socket_address_text(memory, address, static_cast<socklen_t>(size));
      case ArgumentForm::descriptor_pair:
        return fmt::format("[{}]", fmt::join(value_at<std::array<int, 2>>(memory, address), ", "));
      default:
        return string_text(memory, address, std::string_view::npos);
    }
  } catch (const Fault&) {
    return "";
  }
}

}  // namespace dtq
