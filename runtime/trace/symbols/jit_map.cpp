#include "runtime/trace/symbols/jit_map.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "runtime/base/clock.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/trace/symbols/process_maps.h"
#include "runtime/trace/symbols/text_file.h"

namespace dtq::symbols {
namespace {

// The pid that a process knows itself by is the last of its "NSpid:" line.
std::string own_pid_of(std::int32_t pid) {
  const std::string status = read_text_file(fmt::format("/proc/{}/status", pid));
  std::string_view rest = status;
  rest.remove_prefix(std::min(rest.find("NSpid:"), rest.size()));
  std::string_view line = take_until(rest, "\n");
  return line.empty() ? std::to_string(pid) : std::string(take_last_word(line));
}

std::optional<std::uint64_t> take_hexadecimal(std::string_view& line) {
  std::string_view word = take_word(line);
  take_while(line, is_blank);
  take(word, "0x");
  return parse_as<std::uint64_t>(word, 16);
}

}  // namespace

JitMap::JitMap(std::int32_t pid, Time started, Processes processes)
    : pid_(pid), started_(started), processes_(processes) {
  if (processes == Processes::live) {
    own_path_ = fmt::format("{}/root/tmp/perf-{}.map", process_folder(pid), own_pid_of(pid));
  }
}

JitMap::Runtime JitMap::runtime_of(const Mapping& mapping) {
  std::string_view name = std::string_view(mapping.path).substr(mapping.path.rfind('/') + 1);
  take_suffix(name, " (deleted)");
  if (name == "node" || name == "nodejs" || name.starts_with("libnode.so")) {
    return Runtime::node;
  }
  return name == "libjvm.so" ? Runtime::java : Runtime::unknown;
}

bool JitMap::is_of_runtime(const Mapping& mapping) {
  return runtime_of(mapping) != Runtime::unknown;
}

void JitMap::meet_runtime(const Mapping& mapping) {
  if (runtime_ != Runtime::unknown) {
    return;
  }
  runtime_ = runtime_of(mapping);
  const auto is_same = [&](const Mapping& other) {
    return other.start == mapping.start && other.path == mapping.path;
  };
  // The process of a recording may still be running.
  if (processes_ == Processes::live || std::ranges::any_of(read_process_maps(pid_), is_same)) {
    look_in_own_root();
  }
  // Java also takes flags from variables such as JAVA_TOOL_OPTIONS.
  const auto has_flag = [&](const char* file) {
    return contains(read_text_file(process_folder(pid_) + file), "-XX:+DumpPerfMapAtExit");
  };
  if (runtime_ == Runtime::java && processes_ == Processes::live &&
      (has_flag("/cmdline") || has_flag("/environ"))) {
    runtime_ = Runtime::java_with_map_at_exit;
  }
}

void JitMap::look_in_own_root() {
  const std::string folder = process_folder(pid_) + "/root/tmp";
  own_folder_ = FileDescriptor(open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (own_folder_) {
    own_path_ = fmt::format("/proc/self/fd/{}/perf-{}.map", own_folder_.get(), own_pid_of(pid_));
  }
}

bool JitMap::is_yet_to_come() const {
  std::error_code ignored;
  return runtime_ == Runtime::java_with_map_at_exit &&
         !std::filesystem::read_symlink(process_folder(pid_) + "/exe", ignored).empty();
}

std::optional<Notice> JitMap::take_advice() {
  if (runtime_ == Runtime::unknown || !std::exchange(needs_advice_, false)) {
    return std::nullopt;
  }
  constexpr std::string_view code = "generated-code-unnamed";
  const std::string_view more =
      processes_ == Processes::live ? "" : ", and keep its /tmp/perf-PID.map with the recording";
  if (runtime_ == Runtime::node) {
    return Notice::remark(code,
                          "JavaScript functions have no names; run node with --perf-basic-prof "
                          "--interpreted-frames-native-stack{}",
                          more);
  }
  if (runtime_ == Runtime::java) {
    return Notice::remark(code,
                          "Java methods have no names; run java with -XX:+PreserveFramePointer "
                          "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit{}",
                          more);
  }
  return Notice::remark(
      code,
      "Java methods have no names, since they were needed before java had listed them at its exit; "
      "use a script that acts only at END, or first run `jcmd PID Compiler.perfmap`");
}

// Nobody removes these files, so an earlier process with the same pid may have left one.
bool JitMap::is_of_this_process(const std::string& path) const {
  constexpr Time second = 1'000'000'000;
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) {
    return false;
  }
  if (processes_ != Processes::live || started_ == 0) {
    return true;
  }
  const Time began = read_clock(CLOCK_REALTIME) - read_clock(CLOCK_MONOTONIC) + started_;
  return std::cmp_greater_equal(status.st_mtim.tv_sec, (began / second) - 1);
}

void JitMap::read_more() {
  read_at_ = read_clock(CLOCK_MONOTONIC);
  const std::string path =
      is_of_this_process(own_path_) ? own_path_ : fmt::format("/tmp/perf-{}.map", pid_);
  if (!is_of_this_process(path)) {
    return;
  }
  needs_advice_ = false;
  // Node appends to the file, but Java writes all of it again each time that it is asked.
  std::string text = read_text_file(path, last_offset_);
  if (!text.starts_with(last_line_)) {
    last_offset_ = 0;
    last_line_.clear();
    text = read_text_file(path);
  }
  if (processes_ == Processes::live) {
    text.resize(text.rfind('\n') + 1);  // the last line may be half written
  }
  std::string_view rest = std::string_view(text).substr(last_line_.size());
  if (rest.size() > 1) {
    const std::size_t last = text.rfind('\n', text.size() - 2) + 1;
    last_offset_ += last;
    last_line_ = text.substr(last);
  }
  while (!rest.empty()) {
    std::string_view line = take_until(rest, "\n");
    const std::optional<std::uint64_t> start = take_hexadecimal(line);
    const std::optional<std::uint64_t> size = take_hexadecimal(line);
    if (start && size && !line.empty()) {
      add(*start, {*size, visible(line)});
    }
  }
}

// A function replaces those whose memory it takes.
void JitMap::add(std::uint64_t start, Extent function) {
  auto next = functions_.lower_bound(start);
  while (next != functions_.end() && next->first - start < function.size) {
    next = functions_.erase(next);
  }
  functions_.insert_or_assign(start, std::move(function));
}

std::optional<Symbol> JitMap::find(Time time, std::uint64_t address) {
  if (!read_at_ || (processes_ == Processes::live && time > *read_at_)) {
    read_more();
  }
  if (const auto* function = extent_at(functions_, address)) {
    return Symbol{"[jit]", function->second.name, address - function->first};
  }
  return std::nullopt;
}

}  // namespace dtq::symbols
