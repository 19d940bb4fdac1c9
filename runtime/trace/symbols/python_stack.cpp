#include "runtime/trace/symbols/python_stack.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "runtime/abi/stack_text.h"
#include "runtime/base/output/visible_text.h"
#include "runtime/trace/model/notice.h"

namespace dtq::symbols {
namespace {

constexpr unsigned oldest_version = 11;
constexpr unsigned newest_version = 14;

void append_utf8(std::string& text, std::uint32_t code) {
  // Python keeps a byte of a path that is not UTF-8 as one of these surrogates.
  if (code < 0x80 || (code >= 0xdc80 && code <= 0xdcff)) {
    text += static_cast<char>(code);
    return;
  }
  const int more = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  text += static_cast<char>((0xff80 >> more) | (code >> (6 * more)));
  for (int shift = 6 * (more - 1); shift >= 0; shift -= 6) {
    text += static_cast<char>(0x80 | ((code >> shift) & 63));
  }
}

std::string decode(PythonText text, std::span<const char> room) {
  if (text.width == 0 || text.width > sizeof(std::uint32_t)) {
    return "?";
  }
  std::string decoded;
  for (std::size_t at = 0; at + text.width <= std::min<std::size_t>(text.size, room.size());
       at += text.width) {
    std::uint32_t code = static_cast<unsigned char>(room[at]);
    if (text.width > 1) {
      std::memcpy(&code, &room[at], text.width);
    }
    append_utf8(decoded, code);
  }
  return visible(decoded);
}

// Every package has files of these names, so they keep their folder.
std::string_view module_of(std::string_view path) {
  std::size_t slash = path.rfind('/');
  if (slash != 0 && (path.ends_with("/__init__.py") || path.ends_with("/__main__.py"))) {
    slash = path.rfind('/', slash - 1);
  }
  return path.substr(slash + 1);
}

void append_frame(std::string& text, const PythonFrame& frame) {
  const std::string path =
      (frame.file_text.is_cut != 0 ? "..." : "") + decode(frame.file_text, frame.file);
  const std::size_t start = text.size();
  text += module_of(path);
  // The first of these in a frame ends its module.
  std::replace(text.begin() + static_cast<std::ptrdiff_t>(start), text.end(), '`', '\'');
  text += '`';
  text += decode(frame.name_text, frame.name);
  text += frame.name_text.is_cut != 0 ? "..." : "";
  if (frame.line != 0) {
    text += fmt::format(" at {}:{}", path, frame.line);
  }
  text += '\n';
}

}  // namespace

std::string_view PythonStack::mix(const Event& event, Time time, std::string_view native) {
  name_frames(event, time);
  if (groups_.empty()) {
    explain_absence(event.header.pid, time, native);
    return native;
  }
  has_shown_any_ = true;
  const std::span<const UnwoundFrame> natives = symbolizer_->unwound_frames();
  std::string_view marker;
  for (const std::string_view ending : {truncated_frame, unknown_frame}) {
    marker = native.ends_with(ending) ? ending : marker;
  }
  native.remove_suffix(marker.size());

  text_.clear();
  std::size_t natives_done = 0;
  std::size_t frames_done = 0;
  auto frame = natives.begin();
  for (const Group& group : groups_) {
    // A frame reaches up to the stack pointer of its caller.
    const auto found = std::adjacent_find(frame, natives.end(), [&](auto& inner, auto& outer) {
      return group.anchor >= inner.stack_pointer && group.anchor < outer.stack_pointer;
    });
    const bool is_placed = found != natives.end();
    // Where the native stack ends too soon, Python's goes on alone.
    if (is_placed || (!marker.empty() && group.anchor >= natives.back().stack_pointer)) {
      const std::size_t until = is_placed ? found->start : native.size();
      text_.append(native, natives_done, until - natives_done);
      text_.append(frames_, frames_done, group.end - frames_done);
      natives_done = is_placed ? std::next(found)->start : until;
      frame = is_placed ? std::next(found) : found;
      if (group.is_last_to_fit) {
        return text_ += truncated_frame;
      }
    }
    frames_done = group.end;
  }
  return text_.append(native, natives_done).append(marker);
}

// Frames that no anchor follows were being linked or unlinked, and are left out.
void PythonStack::name_frames(const Event& event, Time time) {
  frames_.clear();
  groups_.clear();
  std::optional<bool> is_believed;
  event.for_each_part([&](const Part& part) {
    if (part.kind != python_frame_part) {
      return;
    }
    PythonFrame frame;
    part.bytes.copy(reinterpret_cast<char*>(&frame), sizeof frame);
    // A later version may look like a known one to the walk.
    if (!is_believed) {
      is_believed = version_at(event.header.pid, time, frame.interpreter) == frame.version &&
                    !symbolizer_->unwound_frames().empty();
    }
    if (*is_believed && frame.is_shown != 0) {
      append_frame(frames_, frame);
    }
    if (*is_believed && frame.anchor != 0) {
      groups_.push_back({frame.anchor, frames_.size(), frame.is_last_to_fit != 0});
    }
  });
}

void PythonStack::explain_absence(std::int32_t pid, Time time, std::string_view native) {
  const std::size_t place = native.find("`_PyEval_EvalFrameDefault");
  if (place == std::string_view::npos) {
    return;
  }
  const std::span<const UnwoundFrame> natives = symbolizer_->unwound_frames();
  const auto frame = std::prev(std::ranges::upper_bound(natives, place, {}, &UnwoundFrame::start));
  const unsigned version = version_at(pid, time, frame->address);
  constexpr unsigned too_many = 100;
  if (version < oldest_version || version > newest_version) {
    report_->add_notice(Notice::remark(
        "python-version", "stacks have no Python frames for {}; dtq knows CPython 3.{} to 3.{}",
        version == 0 ? "a Python before 3.11" : fmt::format("Python 3.{}", version), oldest_version,
        newest_version));
  } else if (!has_shown_any_ && ++stacks_without_ == too_many) {
    report_->add_notice(Notice::remark("python-build",
                                       "the frames of this Python 3.{} cannot be found; dtq knows "
                                       "64-bit builds for glibc that have the GIL",
                                       version));
  }
}

// Py_Version is new in 3.11.
unsigned PythonStack::version_at(std::int32_t pid, Time time, std::uint64_t address) {
  const std::uint64_t version = symbolizer_->user_constant(pid, time, address, "Py_Version");
  return version >> 24 == 3 ? (version >> 16) & 0xff : 0;
}

}  // namespace dtq::symbols
