#include "stdlib/call_memory.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/un.h>
#include <sys/utsname.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>

#include "runtime/abi/batch.h"
#include "runtime/base/input/scanning.h"
#include "runtime/engine/state/fault.h"
#include "runtime/trace/arch/linux_constants.h"
#include "stdlib/number_names.h"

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

std::string data_text(GuestMemory& memory, Word address, Word size, Word most) {
  const std::string_view held = size == 0 ? "" : memory.readable(address).bytes;
  const std::string_view shown = held.substr(0, std::min<std::uint64_t>(size, most));
  return quoted(shown, std::cmp_less(shown.size(), size));
}

std::string strings_text(GuestMemory& memory, Word address, Word most) {
  std::vector<std::string> strings;
  try {
    while (const Word next = value_at<Word>(memory, address, strings.size() * sizeof(Word))) {
      if (strings.size() == most_shown_strings) {
        strings.emplace_back("...");
        break;
      }
      strings.push_back(string_text(memory, next, most));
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

std::string hexadecimal_text(unsigned value) {
  return value == 0 ? "0" : fmt::format("{:#x}", value);
}

std::string wait_status_text(int status) {
  if (WIFEXITED(status)) {
    return fmt::format("WIFEXITED(s) && WEXITSTATUS(s) == {}", WEXITSTATUS(status));
  }
  if (WIFSIGNALED(status)) {
    return fmt::format("WIFSIGNALED(s) && WTERMSIG(s) == {}{}", signal_name(WTERMSIG(status)),
                       WCOREDUMP(status) ? " && WCOREDUMP(s)" : "");
  }
  return WIFSTOPPED(status) ? "WIFSTOPPED(s) && WSTOPSIG(s) == " + signal_name(WSTOPSIG(status))
                            : "WIFCONTINUED(s)";
}

std::string limit_text(Word value) {
  if (value == -1) {
    return "RLIM64_INFINITY";
  }
  return value > 1024 && value % 1024 == 0 ? fmt::format("{}*1024", value / 1024)
                                           : std::to_string(value);
}

// A set that has most signals is shown by those that it lacks.
std::string signals_text(std::uint64_t set) {
  constexpr int signals = 64;
  const bool is_inverted = std::popcount(set) >= signals * 2 / 3;
  std::vector<std::string> names;
  for (set = is_inverted ? ~set : set; set != 0; set &= set - 1) {
    const std::string name = signal_name(std::countr_zero(set) + 1);
    names.push_back(name.substr(name.starts_with("SIG") ? 3 : 0));
  }
  return fmt::format("{}[{}]", is_inverted ? "~" : "", fmt::join(names, " "));
}

// Spells out a Pointee. Each of its functions throws Fault if the trace lacks the bytes.
class PointeeFormatter {
 public:
  PointeeFormatter(GuestMemory& memory, const PointeeUse& use)
      : memory_(memory), shown_bytes_(use.shown_bytes), data_left_(use.result) {}

  std::string text(const Pointee& pointee, Word address, Word count) {
    using enum Pointee::Shape;
    switch (pointee.shape) {
      case string:
        return string_text(memory_, address, std::string_view::npos);
      case strings:
        return strings_text(memory_, address, shown_bytes_);
      case option:
        return count == sizeof(int) ? fmt::format("[{}]", at<int>(address))
                                    : data_text(memory_, address, count, pointee.size);
      case bytes:
        return data_text(memory_, address, count, shown_bytes_);
      case socket_address:
        return count == 0 ? "" : socket_address_text(memory_, address, count);
      case descriptor_set:
        return descriptors_text(pointee, address, count);
      case logged_text:
        return std::string(memory_.readable(address + logged_text_offset).bytes);
      default:
        return pointee.is_array() ? list_text(pointee, address, count)
               : count == 0       ? ""
                                  : item_text(pointee.layout, address);
    }
  }

 private:
  template <typename Value>
  Value at(Word address) {
    return value_at<Value>(memory_, address);
  }

  std::string list_text(const Pointee& pointee, Word address, Word count) {
    const Word most = pointee.shape == Pointee::Shape::items     ? most_shown_items
                      : pointee.shape == Pointee::Shape::vectors ? most_shown_vectors
                                                                 : most_shown_messages;
    std::vector<std::string> items;
    for (Word i = 0; i < std::min(count, most); ++i, address += pointee.size) {
      if (pointee.shape == Pointee::Shape::messages) {
        data_left_ = at<unsigned>(address + Word{offsetof(mmsghdr, msg_len)});
      }
      items.push_back(item_text(pointee.layout, address));
    }
    std::erase(items, "");
    if (count > most) {
      items.emplace_back("...");
    }
    return fmt::format("[{}]", fmt::join(items, ", "));
  }

  // A set that the call has made has a label, and is left out if it is empty.
  std::string descriptors_text(const Pointee& set, Word address, Word count) {
    std::vector<Word> members;
    for (Word i = 0; i < std::min(count, Word{set.size} * 8); ++i) {
      if (((at<std::uint8_t>(address + (i / 8)) >> (i % 8)) & 1) != 0) {
        members.push_back(i);
      }
    }
    return members.empty() && !set.layout.empty()
               ? ""
               : fmt::format("{}[{}]", set.layout, fmt::join(members, " "));
  }

  std::string item_text(std::string_view layout, Word address) {
    std::string text;
    while (!layout.empty()) {
      text += take_until(layout, "<");
      std::string_view member = take_until(layout, ">");
      if (!member.empty()) {
        const std::string_view type = take_word(member);
        const Word offset = parse_word(take_word(member)).value_or(0);
        text += member_text(type, address + offset, parse_word(take_word(member)));
      }
    }
    return text;
  }

  std::string member_text(std::string_view name, Word address, std::optional<Word> size) {
    if (const Pointee* pointee = find_pointee(name)) {
      return item_text(pointee->layout, address);
    }
    if (name == "size_or_device") {
      return size_or_device_text(address, address + size.value_or(0));
    }
    const ArgumentType* type = find_argument_type(name);
    if (type == nullptr) {
      return special_text(name, address);
    }
    const bool is_word = type->width <= ArgumentWidth::signed_word;
    Word bits = 0;
    memory_.read(address, {reinterpret_cast<char*>(&bits),
                           static_cast<std::size_t>(size.value_or(is_word ? 8 : 4))});
    return value_text(*type, argument_value(type->width, bits), "");
  }

  // From the addresses of a `stat`'s members.
  std::string size_or_device_text(Word mode_address, Word size_address) {
    constexpr Word from_mode_to_device = 16;
    const unsigned mode = at<std::uint16_t>(mode_address);
    const auto device = at<dev_t>(mode_address + from_mode_to_device);
    return S_ISCHR(mode) || S_ISBLK(mode)
               ? fmt::format("st_rdev=makedev({}, {})", hexadecimal_text(major(device)),
                             hexadecimal_text(minor(device)))
               : item_text("st_size=<long 0>", size_address);
  }

  std::string special_text(std::string_view name, Word address) {
    if (name == "file_mode") {
      const unsigned mode = at<std::uint16_t>(address);
      return fmt::format("{}|{:#03o}",
                         names_of_value(*find_argument_type("file_type"), mode & ~0777U, ""),
                         mode & 0777);
    }
    if (name == "if_ready") {
      return at<short>(address + Word{offsetof(pollfd, revents)}) == 0
                 ? ""
                 : item_text("<ready_pollfd 0>", address);
    }
    if (name == "letters") {
      return quoted(memory_.text_at(address, sizeof(utsname::sysname)), false);
    }
    if (name == "wait_status") {
      return wait_status_text(at<int>(address));
    }
    if (name == "vector_data") {
      const Word size = std::clamp(at<Word>(address + Word{sizeof(Word)}), Word{0}, data_left_);
      data_left_ -= size;
      return data_text(memory_, at<Word>(address), size, shown_bytes_);
    }
    if (name == "message_vectors") {
      return list_text(*find_pointee("iovecs"), at<Word>(address),
                       at<Word>(address + Word{sizeof(Word)}));
    }
    return word_text(name, address, at<Word>(address));
  }

  std::string word_text(std::string_view name, Word address, Word value) {
    const Word next = address + Word{sizeof(Word)};
    if (name == "message_name") {
      return value == 0 || at<socklen_t>(next) == 0
                 ? address_text(value)
                 : socket_address_text(memory_, value, at<socklen_t>(next));
    }
    if (name == "restorer") {
      return (value & *find_linux_constant("SA_RESTORER")) == 0
                 ? ""
                 : item_text(", sa_restorer=<pointer 0>", next);
    }
    if (name == "file_time") {
      const Word fraction = at<Word>(next);
      return fraction == UTIME_NOW    ? "UTIME_NOW"
             : fraction == UTIME_OMIT ? "UTIME_OMIT"
                                      : item_text("<timespec 0>", address);
    }
    if (name == "handler") {
      return value == 0 ? "SIG_DFL" : value == 1 ? "SIG_IGN" : address_text(value);
    }
    return name == "limit" ? limit_text(value) : signals_text(value);
  }

  GuestMemory& memory_;
  Word shown_bytes_;
  // Of the bytes that the call has moved, those that no vector has shown yet.
  Word data_left_;
};

}  // namespace

std::string address_text(Word address) {
  const auto bits = static_cast<std::uint64_t>(address);
  if (bits >= stand_in_base && bits <= stand_in_address(~std::uint64_t{0})) {
    return "...";
  }
  return address == 0 ? "NULL" : fmt::format("{:#x}", bits);
}

std::string value_text(const ArgumentType& type, Word value, std::string_view machine) {
  switch (type.form) {
    case ArgumentForm::number:
      return type.width == ArgumentWidth::word ? std::to_string(static_cast<std::uint64_t>(value))
                                               : std::to_string(value);
    case ArgumentForm::directory:
    case ArgumentForm::descriptor:
      return type.form == ArgumentForm::directory && value == AT_FDCWD ? "AT_FDCWD"
                                                                       : std::to_string(value);
    case ArgumentForm::octal:
      return fmt::format("{:#03o}", value);
    case ArgumentForm::signal:
      return signal_name(value);
    case ArgumentForm::names:
      return names_of_value(type, value, machine);
    default:
      return address_text(value);
  }
}

std::string pointee_text(GuestMemory& memory, const Pointee& pointee, const PointeeUse& use) {
  // No process has memory in the upper half, so no offset can overflow.
  if (use.address <= 0 || use.address > Word{0x7f00} << 48 || use.result < 0) {
    return "";
  }
  try {
    const Word count = pointee.count == Pointee::Count::behind_next_argument
                           ? value_at<socklen_t>(memory, use.count)
                       : pointee.shape == Pointee::Shape::bytes ? use.count
                                                                : static_cast<int>(use.count);
    return count < 0 ? "" : PointeeFormatter(memory, use).text(pointee, use.address, count);
  } catch (const Fault&) {
    return "";
  }
}

}  // namespace dtq
