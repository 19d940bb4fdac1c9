#include "runtime/trace/symbols/binary.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "runtime/abi/stack_text.h"
#include "runtime/base/clock.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/trace/symbols/debug_files.h"
#include "runtime/trace/symbols/names.h"
#include "runtime/trace/symbols/process_maps.h"

namespace dtq::symbols {
namespace {

constexpr std::string_view vdso = "[vdso]";

std::int64_t modified_at(const struct stat& status) {
  constexpr std::int64_t latest_second = std::int64_t{1} << 33;
  const auto seconds = std::clamp<std::int64_t>(status.st_mtim.tv_sec, 0, latest_second);
  return (seconds * 1'000'000'000) + status.st_mtim.tv_nsec;
}

// A time that is still to come was set by hand, and tells nothing.
bool is_since(std::int64_t wall_time, Time monotonic_time) {
  const auto now = static_cast<std::int64_t>(read_clock(CLOCK_REALTIME));
  const auto age = static_cast<std::int64_t>(read_clock(CLOCK_MONOTONIC) - monotonic_time);
  return wall_time > now - age && wall_time <= now;
}

// overlayfs puts the number of the layer in the high bits of what stat() gives.
bool is_same_inode(std::uint64_t left, std::uint64_t right) {
  return static_cast<std::uint32_t>(left) == static_cast<std::uint32_t>(right);
}

// dtq holds open the libraries that it preloads, which have no other name.
std::vector<std::string> own_descriptors(const std::string& path) {
  std::vector<std::string> found;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    if (std::filesystem::read_symlink(entry, ignored).string().starts_with(path)) {
      found.push_back(entry.path());
    }
  }
  return found;
}

}  // namespace

Binary::Binary(Mapping mapping, Time time, Processes processes, Lines lines, TraceReport& report)
    : mapping_(std::move(mapping)),
      mapped_at_(time),
      processes_(processes),
      lines_(lines),
      report_(report) {
  constexpr std::string_view deleted = " (deleted)";
  if (mapping_.path.ends_with(deleted)) {
    mapping_.path.resize(mapping_.path.size() - deleted.size());
  }
  module_ = visible(mapping_.path.substr(mapping_.path.rfind('/') + 1));
}

Binary::Version Binary::version_of(const ElfFile& file) {
  struct stat status = {};
  fstat(file.descriptor(), &status);
  return {status.st_ino, modified_at(status)};
}

bool Binary::is_stale() const {
  if (processes_ != Processes::live || !mapping_.path.starts_with('/')) {
    return false;
  }
  struct stat status = {};
  const bool is_here = stat(mapping_.path.c_str(), &status) == 0 &&
                       (mapping_.inode == 0 || is_same_inode(status.st_ino, mapping_.inode));
  if (!has_sought_functions_) {
    return is_here && mapped_at_ != 0 && is_since(modified_at(status), mapped_at_);
  }
  return !version_ || (is_here && *version_ != Version{status.st_ino, modified_at(status)});
}

std::vector<std::string> Binary::candidates(std::int32_t pid) const {
  const std::string& path = mapping_.path;
  if (processes_ == Processes::recorded) {
    return {path.starts_with('/') ? path : "",
            path_in_perf_cache(mapping_.build_id, path == vdso ? "vdso" : "elf"),
            path_in_debuginfod_cache(mapping_.build_id, "executable")};
  }
  if (!path.starts_with('/')) {
    return {};
  }
  if (path.starts_with("/memfd:libdtq-")) {
    return own_descriptors(path);
  }
  const std::string process = process_folder(pid);
  std::vector<std::string> paths = {process + "/root" + path, path};
  if (mapping_.inode != 0 || !mapping_.build_id.empty()) {
    // These also reach a file that has been deleted; the second needs a privilege.
    paths.push_back(process + "/exe");
    paths.push_back(fmt::format("{}/map_files/{:x}-{:x}", process, mapping_.start,
                                mapping_.start + mapping_.size));
  }
  return paths;
}

// Whether the mapping is just what loading the file would have given.
bool Binary::fits(const ElfFile& file) const {
  constexpr std::uint64_t page = 4096;
  return std::ranges::any_of(file.segments(), [&](const Segment& segment) {
    const std::uint64_t end = (segment.offset + segment.size + page - 1) / page * page;
    return segment.is_code && segment.offset / page * page == mapping_.offset &&
           end - mapping_.offset == mapping_.size;
  });
}

bool Binary::accepts(const ElfFile& file) {
  if (!mapping_.build_id.empty()) {
    return is_same_build(file.build_id(), mapping_.build_id);
  }
  const Version version = version_of(file);
  if (version_) {
    return version == *version_;
  }
  const bool has_inode = is_same_inode(version.inode, mapping_.inode);
  if (processes_ == Processes::live) {
    return (has_inode || mapping_.inode == 0) &&
           (mapped_at_ == 0 || !is_since(version.modified, mapped_at_));
  }
  const bool is_likely = fits(file);
  if (!has_inode && is_likely) {
    report_.add_notice(Notice::remark(
        "no-build-id",
        "{} has no build id in the recording, so its names are wrong if this is another build",
        visible(mapping_.path)));
  }
  return has_inode || is_likely;
}

std::string Binary::root_of(std::int32_t pid) const {
  return processes_ == Processes::live ? process_folder(pid) + "/root" : "";
}

std::optional<Binary::Opened> Binary::open(std::int32_t pid) {
  const bool is_live = processes_ == Processes::live;
  // A 32-bit process has another vDSO, and nothing above 4 GB.
  if (mapping_.path == vdso && mapping_.start >> 32 != 0) {
    std::optional<ElfFile> own = ElfFile::open_vdso();
    if (own && (is_live || is_same_build(own->build_id(), mapping_.build_id))) {
      return Opened{std::move(*own), std::nullopt};
    }
  }
  bool is_another = false;
  for (const std::string& path : candidates(pid)) {
    std::optional<ElfFile> file = ElfFile::open(path);
    if (file && accepts(*file)) {
      std::optional<ElfFile> debug_file = find_debug_file(*file, root_of(pid), mapping_.path);
      return Opened{std::move(*file), std::move(debug_file)};
    }
    is_another |= file && path.ends_with(mapping_.path);
  }
  // Compilers keep generated code in such files, and list its names elsewhere.
  if (mapping_.path.starts_with('/') && !mapping_.path.starts_with("/memfd:")) {
    tell_of_missing(is_another);
  }
  return std::nullopt;
}

// A recording of another machine can lack hundreds.
void Binary::tell_of_missing(bool is_another) {
  constexpr std::ptrdiff_t most_told = 8;
  constexpr std::string_view code = "binary-missing";
  if (std::ranges::count(report_.notices(), code, &Notice::code) >= most_told) {
    report_.add_notice(
        Notice::remark("more-binaries-missing",
                       "further files are missing or have changed, and have no names either"));
    return;
  }
  report_.add_notice(Notice::remark(code, "{} {}, so its functions have no names",
                                    visible(mapping_.path),
                                    is_another ? "is not the build that ran" : "cannot be read"));
}

void Binary::load(std::int32_t pid, bool for_unwinding) {
  const bool needs_functions = !std::exchange(has_sought_functions_, true);
  const bool needs_call_frames = for_unwinding && !std::exchange(has_sought_call_frames_, true);
  if (!needs_functions && !(needs_call_frames && version_)) {
    return;
  }
  std::optional<Opened> opened = open(pid);
  if (opened && needs_functions) {
    version_ = version_of(opened->file);
    segments_ = opened->file.segments();
    const auto add = [&](const ElfSymbol& symbol) { functions_.add(symbol); };
    opened->file.visit_symbols(add);
    opened->file.visit_stubs(add);
    if (opened->debug_file) {
      opened->debug_file->visit_symbols(add);
    }
    functions_.finish();
    if (lines_ == Lines::shown) {
      load_lines(pid, *opened);
    }
  }
  if (opened && needs_call_frames) {
    // Reading the symbols has left their tables in the handles, which these would keep.
    std::optional<ElfFile> fresh = opened->file.reopen();
    call_frames_ = std::make_unique<CallFrames>(std::move(fresh ? *fresh : opened->file),
                                                std::move(opened->debug_file));
  }
}

void Binary::load_lines(std::int32_t pid, const Opened& opened) {
  const ElfFile& holder =
      opened.debug_file && !has_dwarf(opened.file) ? *opened.debug_file : opened.file;
  std::optional<ElfFile> file = has_dwarf(holder) ? holder.reopen() : std::nullopt;
  if (!file) {
    return;
  }
  std::optional<ElfFile> shared = find_shared_debug_file(*file, root_of(pid));
  if (shared || !file->has_section(".gnu_debugaltlink")) {
    auto lines = std::make_unique<SourceLines>(std::move(*file), std::move(shared));
    source_lines_ = lines->is_empty() ? nullptr : std::move(lines);
  }
}

// Most of a system's libraries have none.
void Binary::tell_of_missing_lines() {
  constexpr std::ptrdiff_t most_told = 4;
  constexpr std::string_view code = "lines-missing";
  // A command is dtq itself until its first call returns.
  std::error_code ignored;
  if (!version_ || mapping_.path == vdso || std::exchange(has_told_of_lines_, true) ||
      std::filesystem::equivalent(mapping_.path, "/proc/self/exe", ignored)) {
    return;
  }
  report_.add_notice(
      std::ranges::count(report_.notices(), code, &Notice::code) >= most_told
          ? Notice::remark("more-lines-missing", "further files have no lines either")
          : Notice::remark(code, "{} has no lines; compile it with -g, or install its debug file",
                           visible(mapping_.path)));
}

Symbol Binary::symbol_at(std::int32_t pid, std::uint64_t offset, Position position) {
  load(pid, false);
  const std::uint64_t instruction = instruction_of(offset, position);
  const std::optional<std::uint64_t> address = address_of(segments_, instruction);
  const FunctionTable::Function* function = address ? functions_.find(*address) : nullptr;
  if (function == nullptr && position == Position::after_call) {
    // A signal handler returns to the first instruction of a function that never called it.
    return symbol_at(pid, offset, Position::exact);
  }
  Symbol symbol = {.module = module_, .offset = offset};
  if (function != nullptr) {
    symbol.function = visible(demangle(functions_.name_of(*function)));
    symbol.offset = *address - function->address + (offset - instruction);
  }
  if (source_lines_ && address) {
    symbol.location = source_lines_->location_at(*address);
  } else if (lines_ == Lines::shown && !source_lines_) {
    tell_of_missing_lines();
  }
  return symbol;
}

std::string Binary::text_of_frame(std::int32_t pid, std::uint64_t offset, Position position) {
  const Symbol symbol = symbol_at(pid, offset, position);
  const std::optional<std::uint64_t> address =
      source_lines_ ? address_of(segments_, instruction_of(offset, position)) : std::nullopt;
  if (!address) {
    return symbol.text() + '\n';
  }
  std::string text;
  for (const auto& [inlined, location] : source_lines_->places_at(*address)) {
    Symbol shown = inlined.empty() ? symbol : Symbol{module_, inlined};
    if (!location.empty() && !shown.function.empty()) {
      shown.offset = 0;
    }
    text += FrameParts{shown.text(), location, !inlined.empty()}.text() + '\n';
  }
  return text;
}

std::uint64_t Binary::constant(std::int32_t pid, std::string_view name) {
  if (const auto known = constants_.find(name); known != constants_.end()) {
    return known->second;
  }
  load(pid, false);
  std::uint64_t& value = constants_[std::string(name)];
  if (const std::optional<Opened> opened = version_ ? open(pid) : std::nullopt) {
    opened->file.visit_variables([&](const ElfSymbol& symbol) {
      const auto offset = symbol.name == name ? offset_of(segments_, symbol.address) : std::nullopt;
      if (offset && pread(opened->file.descriptor(), &value, sizeof value,
                          static_cast<off_t>(*offset)) != sizeof value) {
        value = 0;
      }
    });
  }
  return value;
}

std::optional<Symbol> Binary::variable_at(std::int32_t pid, std::uint64_t offset,
                                          std::uint64_t distance) {
  load(pid, false);
  if (!variables_) {
    variables_.emplace();
    if (const std::optional<Opened> opened = version_ ? open(pid) : std::nullopt) {
      const auto add = [&](const ElfSymbol& symbol) { variables_->add(symbol); };
      opened->file.visit_variables(add);
      if (opened->debug_file) {
        opened->debug_file->visit_variables(add);
      }
    }
    variables_->finish();
  }
  // A mapping begins at a page's start, which may be before its segment's.
  const auto code = std::ranges::find_if(segments_, [&](const Segment& segment) {
    return segment.is_code && segment.offset + segment.size > offset;
  });
  if (code == segments_.end()) {
    return std::nullopt;
  }
  const std::uint64_t address = code->address - code->offset + offset + distance;
  const FunctionTable::Function* variable = variables_->find(address);
  if (variable == nullptr) {
    return std::nullopt;
  }
  return Symbol{module_, visible(demangle(variables_->name_of(*variable))),
                address - variable->address};
}

Binary::Frame& Binary::named_frame(std::int32_t pid, std::uint64_t offset, Position position) {
  const std::uint64_t key = (offset << 1) | static_cast<std::uint64_t>(position);
  if (const auto found = frames_.find(key); found != frames_.end()) [[likely]] {
    return found->second;
  }
  constexpr std::size_t most_frames = 1 << 16;
  if (frames_.size() >= most_frames) {
    frames_.clear();
  }
  return frames_[key] = {text_of_frame(pid, offset, position), version_.has_value()};
}

void Binary::find_rule(std::int32_t pid, std::uint64_t offset, Position position, Frame& frame) {
  const std::optional<std::uint64_t> address =
      address_of(segments_, instruction_of(offset, position));
  if (!address) {
    return;
  }
  frame.rule = call_frames_->rule_at(*address);
  if (frame.rule && frame.rule->is_signal_frame) {
    frame.line = symbol_at(pid, offset, Position::exact).text() + '\n';
  }
  if (!frame.rule && position == Position::exact) {
    // The rules of glibc's clone() end just before its system call, which takes two bytes.
    const FunctionTable::Function* function = functions_.find(*address);
    frame.is_frameless = (function != nullptr && function->address == *address) ||
                         frame.line.find("@plt") != std::string::npos ||
                         call_frames_->rule_at(*address - 3);
  }
}

const Binary::Frame& Binary::frame_with_rule(std::int32_t pid, std::uint64_t offset,
                                             Position position) {
  if (!has_sought_call_frames_) [[unlikely]] {
    load(pid, true);
  }
  Frame& frame = named_frame(pid, offset, position);
  if (!std::exchange(frame.has_sought_rule, true) && call_frames_) [[unlikely]] {
    find_rule(pid, offset, position, frame);
  }
  return frame;
}

}  // namespace dtq::symbols
