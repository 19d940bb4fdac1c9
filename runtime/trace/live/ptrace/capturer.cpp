#include "runtime/trace/live/ptrace/capturer.h"

#include <algorithm>
#include <limits>

#include "runtime/base/input/cursor.h"
#include "runtime/trace/live/perf/process_tree.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/notice.h"

namespace dtq::live {
namespace {

constexpr std::size_t max_part_size = 96 << 10;

constexpr int stack_start_field = 28;
// Most strings are shorter, and the time to copy a page would show.
constexpr std::size_t first_string_step = 256;

Word wrapping_sum(Word left, Word right) {
  return static_cast<Word>(static_cast<std::uint64_t>(left) + static_cast<std::uint64_t>(right));
}

bool is_constant(const EventValue& value) {
  return value.base == EventValue::Base::zero && value.loads.empty();
}

}  // namespace

std::vector<Part>& Capturer::capture(Tracee& tracee, const Capture& capture,
                                     std::span<const Word> words) {
  tracee_ = &tracee;
  words_ = words;
  parts_.clear();
  buffers_used_ = 0;
  for (const SavedValue& save : capture.saves) {
    tracee.saved[save.slot] = evaluate(save.value).value_or(0);
  }
  for (const MemoryRead& read : capture.reads) {
    copy_memory(read);
  }
  if (capture.user_stack) {
    copy_user_stack();
  }
  return parts_;
}

std::optional<Word> Capturer::evaluate(const EventValue& value) {
  Word result = 0;
  if (value.base == EventValue::Base::argument && value.index < words_.size()) {
    result = words_[value.index];
  } else if (value.base == EventValue::Base::saved) {
    result = tracee_->saved[value.index];
  }
  result = wrapping_sum(result, value.offset);
  for (const Word offset : value.loads) {
    const std::string_view pointer = copy(result, sizeof result, false);
    if (pointer.size() < sizeof result) {
      return std::nullopt;
    }
    parts_.push_back({memory_part, pointer, static_cast<std::uint64_t>(result)});
    result = wrapping_sum(load<Word>(pointer), offset);
  }
  return result;
}

void Capturer::copy_memory(const MemoryRead& read) {
  const Word size = evaluate(read.size).value_or(0);
  const std::optional<Word> address = size < 1 ? std::nullopt : evaluate(read.address);
  if (!address || *address == 0) {
    return;
  }
  const std::size_t wanted = std::min<std::size_t>(size, max_part_size + 1) * read.unit;
  std::size_t limit = std::min<std::size_t>(wanted, read.most != 0 ? read.most : max_part_size);
  if (!is_constant(read.size)) {
    limit = std::min<std::size_t>(limit, request_->copy_size);
  }
  const std::string_view bytes = copy(*address, limit, read.is_string);
  if (!bytes.empty()) {
    const bool goes_on = read.is_string ? bytes.back() != '\0' : limit < wanted;
    parts_.push_back({memory_part, bytes, static_cast<std::uint64_t>(*address),
                      goes_on && bytes.size() == limit});
  }
}

void Capturer::copy_user_stack() {
  const std::optional<UserRegisters> registers = tracee_->registers();
  if (!registers) {
    return;
  }
  registers_ = *registers;
  parts_.push_back({registers_part, {reinterpret_cast<char*>(&registers_), sizeof registers_}});
  const std::uint64_t pointer = registers_[host::register_sp];
  const std::uint64_t descriptor = tracee_->descriptor(registers_);
  const std::uint64_t depth = stack_depth(pointer, descriptor);
  const std::size_t limit =
      std::min<std::uint64_t>({depth, request_->user_stack_size, max_part_size});
  const std::string_view bytes = copy(pointer, limit, false);
  parts_.push_back({user_stack_part, bytes, pointer, bytes.size() == limit && limit < depth});
  python_.add_frames(tracee_->id.tid, descriptor, parts_);
}

// The first thread's stack ends at the program's arguments, and another's at its descriptor. A
// stack of another kind cannot reach past either.
std::uint64_t Capturer::stack_depth(std::uint64_t pointer, std::uint64_t descriptor) {
  if (!tracee_->first_stack_end) {
    tracee_->first_stack_end = read_stat_field(tracee_->id.tid, stack_start_field);
  }
  std::uint64_t depth = std::numeric_limits<std::uint64_t>::max();
  for (const std::uint64_t end : {tracee_->first_stack_end.value_or(0), descriptor}) {
    if (end >= pointer) {
      depth = std::min<std::uint64_t>(depth, end - pointer + sizeof(Word));
    }
  }
  return depth;
}

// Stops short where the memory ends, and after a string's NUL.
std::string_view Capturer::copy(std::uint64_t address, std::size_t size, bool is_string) {
  if (buffers_used_ == buffers_.size()) {
    buffers_.emplace_back();
  }
  std::string& buffer = buffers_[buffers_used_++];
  buffer.resize(std::max(buffer.size(), size));
  std::size_t filled = 0;
  for (std::size_t step = is_string ? first_string_step : size; filled < size; step *= 4) {
    const std::span<char> room(&buffer[filled], std::min(step, size - filled));
    const std::optional<std::size_t> count = tracee_->read(address + filled, room);
    if (!count) {
      mailbox_->post_notice(
          Notice::remark("not-dumpable",
                         "the memory of `{}` cannot be read without root, since it is not dumpable",
                         read_task_name(tracee_->id.pid)));
      break;
    }
    const std::size_t end = std::string_view(room.data(), is_string ? *count : 0).find('\0');
    filled += end == std::string_view::npos ? *count : end + 1;
    if (end != std::string_view::npos || *count < room.size()) {
      break;
    }
  }
  return {buffer.data(), filled};
}

}  // namespace dtq::live
