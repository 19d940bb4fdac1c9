#include "runtime/trace/live/tracefs.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mount.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <sstream>

#include "runtime/base/error.h"

namespace dtq::live {
namespace {

FileDescriptor open_root() {
  FileDescriptor root(open("/sys/kernel/tracing", O_PATH | O_CLOEXEC));
  if (root && faccessat(root.get(), "available_events", R_OK, AT_EACCESS) == 0) {
    return root;
  }
  const FileDescriptor context(fsopen("tracefs", FSOPEN_CLOEXEC));
  if (context && fsconfig(context.get(), FSCONFIG_CMD_CREATE, nullptr, nullptr, 0) == 0) {
    root = FileDescriptor(fsmount(context.get(), FSMOUNT_CLOEXEC, MOUNT_ATTR_RDONLY));
    if (root) {
      return root;
    }
  }
  throw Error(
      fmt::format("tracepoints need a readable tracefs at /sys/kernel/tracing, or "
                  "CAP_SYS_ADMIN to mount one: {}",
                  std::strerror(errno)));
}

}  // namespace

Tracefs::Tracefs() : root_(open_root()) {}

std::string Tracefs::read(const std::string& path) const {
  const FileDescriptor file(openat(root_.get(), path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 16 << 10> buffer;
  for (ssize_t size = 0; file && (size = ::read(file.get(), buffer.data(), buffer.size())) > 0;) {
    text.append(buffer.data(), size);
  }
  return text;
}

const std::vector<Tracefs::Name>& Tracefs::names() {
  if (names_.empty()) {
    std::istringstream lines(read("available_events"));
    for (Name name; std::getline(lines, name.first, ':') && std::getline(lines, name.second);) {
      names_.push_back(name);
    }
    std::ranges::sort(names_);
  }
  return names_;
}

const TracepointFormat* Tracefs::format(const Name& name) {
  const auto [entry, is_new] = formats_.try_emplace(name);
  std::optional<TracepointFormat>& format = entry->second;
  if (is_new) {
    format = TracepointFormat::parse(
        name.first, read(fmt::format("events/{}/{}/format", name.first, name.second)),
        sizeof(long));
  }
  if (is_new && format && name.first == "syscalls") {
    // The kernel does not copy these strings for a BPF program.
    std::erase_if(format->fields, [](const PayloadField& field) { return field.is_text(); });
  }
  return format ? &*format : nullptr;
}

}  // namespace dtq::live
