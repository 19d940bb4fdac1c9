#include "runtime/trace/model/call_tracepoint.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "runtime/base/input/scanning.h"
#include "runtime/base/look_up.h"

namespace dtq {
namespace {

// The tracepoints are named after the kernel's functions, and these are not named after their
// calls.
constexpr auto renamed_calls = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"newstat", "stat"},
    {"newlstat", "lstat"},
    {"newfstat", "fstat"},
    {"newuname", "uname"},
    {"sendfile64", "sendfile"},
    {"umount", "umount2"},
    {"mmap_pgoff", "mmap2"},
    {"llseek", "_llseek"},
    {"arm64_personality", "personality"},
});

}  // namespace

// In both kinds the first field is the number, and the arguments or the result follow.
std::optional<CallTracepoint> CallTracepoint::recognise(const TracepointFormat& format) {
  CallTracepoint call;
  std::string_view name = format.name;
  call.is_return_ = take(name, "sys_exit");
  const bool has_prefix = call.is_return_ || take(name, "sys_enter");
  const bool is_raw = format.group == "raw_syscalls" && name.empty();
  const bool is_named = format.group == "syscalls" && take(name, "_") && !name.empty();
  if (!has_prefix || !(is_raw || is_named) || format.fields.empty() || format.fields[0].is_text()) {
    return std::nullopt;
  }
  call.call_name_ = look_up(renamed_calls, name).value_or(name);
  call.number_ = format.fields[0];
  for (const PayloadField& field : std::span(format.fields).subspan(1)) {
    if (field.is_text() || call.values_.size() == (call.is_return_ ? 1 : max_call_arguments)) {
      continue;
    }
    // In recent kernels, the field __NAME_val holds what the argument NAME points to.
    if (const PayloadField* bytes = format.find("__" + field.name + "_val")) {
      call.buffers_.push_back({call.values_.size(), *bytes});
    }
    call.values_.push_back(field);
  }
  return !call.is_return_ || !call.values_.empty() ? std::optional(call) : std::nullopt;
}

std::optional<std::size_t> CallTracepoint::plain_offset() const {
  const bool is_plain = call_name_.empty() && number_.size == sizeof(Word) &&
                        values_.size() == (is_return_ ? 1 : max_call_arguments) &&
                        values_.back().end() == number_.end() + (values_.size() * sizeof(Word));
  return is_plain ? std::optional(number_.offset) : std::nullopt;
}

void CallTracepoint::add(EventHeader header, std::string_view payload, std::uint8_t wanted_words,
                         bool wants_memory, EventBlock& events) const {
  header.kind = is_return_ ? call_return : call_entry;
  std::array<Word, max_call_arguments> words = {};
  const std::size_t count = std::min<std::size_t>(std::bit_width(wanted_words), values_.size());
  for (std::size_t i = 0; i < count; ++i) {
    const std::optional<Word> value = values_[i].integer(payload);
    words[i] = value.value_or(0);
    header.missing |= value ? 0 : 1U << i;
  }
  if (is_return_ && values_[0].size == 4) {
    words[0] = narrow_result(words[0]);
  }
  events.add(header, std::span(words).first(count));
  for (const Buffer& buffer : wants_memory ? std::span(buffers_) : std::span<const Buffer>()) {
    add_memory(buffer, payload, events);
  }
}

void CallTracepoint::add_memory(const Buffer& buffer, std::string_view payload,
                                EventBlock& events) const {
  // What the kernel puts after a string that it has cut, by default at 63 bytes.
  constexpr std::string_view cut_mark("...\0", 4);
  constexpr std::size_t usual_limit = 63;
  std::string_view bytes = buffer.bytes.bytes(payload).value_or("");
  bool is_cut = bytes.size() >= usual_limit + cut_mark.size() && take_suffix(bytes, cut_mark);
  if (!is_cut && !bytes.ends_with('\0') && buffer.argument + 1 < values_.size()) {
    // No string, but a buffer such as write's, whose length is the next argument.
    is_cut = std::cmp_less(bytes.size(), values_[buffer.argument + 1].number(payload));
  }
  if (!bytes.empty()) {
    const auto address = static_cast<std::uint64_t>(values_[buffer.argument].number(payload));
    events.add_part({memory_part, bytes, address, is_cut});
  }
}

}  // namespace dtq
