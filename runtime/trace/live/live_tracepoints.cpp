#include "runtime/trace/live/live_tracepoints.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mount.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstring>
#include <sstream>
#include <string>
#include <utility>

#include "runtime/abi/capture_plan.h"
#include "runtime/base/error.h"
#include "runtime/trace/model/known_tracepoints.h"
#include "runtime/trace/model/tracepoint_format.h"

namespace dtq::live {

FileDescriptor open_tracefs() {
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

namespace {

// argN is the Nth field.
Locate locate_in(const TracepointFormat& format, const CapturePlan& plan) {
  return [&](EventValue::Base base, std::size_t index) -> std::optional<EventValue> {
    if (base == EventValue::Base::field) {
      const auto is_it = [&](const PayloadField& field) {
        return "args->" + field.name == plan.columns[index].name;
      };
      index = std::ranges::find_if(format.fields, is_it) - format.fields.begin();
    }
    if (index >= format.fields.size() || format.fields[index].is_text()) {
      return std::nullopt;
    }
    return EventValue{EventValue::Base::argument, index};
  };
}

}  // namespace

std::string LiveTracepoints::read(const std::string& path) const {
  const FileDescriptor file(openat(tracefs_.get(), path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 16 << 10> buffer;
  for (ssize_t size = 0; file && (size = ::read(file.get(), buffer.data(), buffer.size())) > 0;) {
    text.append(buffer.data(), size);
  }
  return text;
}

const std::set<LiveTracepoints::Name>& LiveTracepoints::names() {
  if (names_.empty()) {
    std::istringstream lines(read("available_events"));
    for (Name name; std::getline(lines, name.first, ':') && std::getline(lines, name.second);) {
      names_.insert(name);
    }
  }
  return names_;
}

void LiveTracepoints::discover(const ProbeName& pattern) {
  const bool names_events = pattern.provider == "sdt" || (glob_matches(pattern.provider, "event") &&
                                                          glob_matches(pattern.function, ""));
  const bool names_providers =
      std::ranges::any_of(known_tracepoints(), [&](const KnownTracepoint& known) {
        return glob_matches(pattern.provider, std::string(known.provider));
      });
  try {
    if (!tracefs_ && (names_events || names_providers)) {
      tracefs_ = open_tracefs();
    }
  } catch (const Error&) {
    // `read:entry` may well mean no tracepoint, and vminfo's faults need none.
    if (pattern.provider.empty() || pattern.provider == "vminfo") {
      return;
    }
    throw;
  }
  if (names_events) {
    const Enabling enabling = {pattern};
    for (const Name& name : names()) {
      if (enabling.matches({{"event", name.first, "", name.second}})) {
        use(name, &EventType::fires_event);
      }
    }
  }
  if (names_providers) {
    for (const KnownTracepoint& known : known_tracepoints()) {
      use({std::string(known.group), known.name}, &EventType::feeds_providers);
    }
  }
}

void LiveTracepoints::use(const Name& name, bool EventType::* purpose) {
  if (!types_.contains(name)) {
    const auto& [group, event] = name;
    std::optional<TracepointFormat> format = TracepointFormat::parse(
        group, read(fmt::format("events/{}/{}/format", group, event)), sizeof(long));
    if (!format) {
      return;
    }
    if (group == "syscalls") {
      // The kernel does not copy these strings for a BPF program.
      std::erase_if(format->fields, std::mem_fn(&PayloadField::is_text));
    }
    types_[name] = contents_->types.size();
    contents_->types.push_back({.name = {"event", group, "", event},
                                .format = std::move(*format),
                                .fires_event = false,
                                .feeds_providers = false});
  }
  contents_->version += std::exchange(contents_->types[types_[name]].*purpose, true) ? 0 : 1;
}

void LiveTracepoints::start(Router& router, const Captures& captures, Request& request) const {
  for (const auto& [name, number] : types_) {
    const EventType& type = contents_->types[number];
    const Router::Route& route = router.route(number);
    Wish wish;
    if (route.event) {
      wish =
          captures.wish_for(std::array{route.event->id()}, locate_in(type.format, captures.plan()));
    }
    if (route.tracepoint != nullptr) {
      merge(wish, captures.wish_for(route.tracepoint->probes));
    }
    if (type.want.is_wanted) {
      request.tracepoints.push_back({&type.format, number,
                                     route.tracepoint != nullptr && route.tracepoint->in_any_task,
                                     wish.value_or(Capture())});
    }
  }
}

}  // namespace dtq::live
