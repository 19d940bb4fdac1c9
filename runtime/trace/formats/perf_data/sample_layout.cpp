#include "runtime/trace/formats/perf_data/sample_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "runtime/trace/model/contents.h"

namespace dtq::perf {
namespace {

// The one-word parts that come before each other one in a sample.
constexpr std::uint64_t before_ip = PERF_SAMPLE_IDENTIFIER;
constexpr std::uint64_t before_task = before_ip | PERF_SAMPLE_IP;
constexpr std::uint64_t before_time = before_task | PERF_SAMPLE_TID;
constexpr std::uint64_t before_addr = before_time | PERF_SAMPLE_TIME;
constexpr std::uint64_t before_id = before_addr | PERF_SAMPLE_ADDR;
constexpr std::uint64_t before_cpu = before_id | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID;
constexpr std::uint64_t before_period = before_cpu | PERF_SAMPLE_CPU;
constexpr std::uint64_t fixed_parts = before_period | PERF_SAMPLE_PERIOD;

// A trailer has the task, time, id, stream id, CPU and identifier, in that order.
constexpr std::uint64_t trailer_before_cpu =
    PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID;
constexpr std::uint64_t trailer_parts =
    trailer_before_cpu | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;

constexpr std::uint64_t weight_parts = PERF_SAMPLE_WEIGHT | PERF_SAMPLE_WEIGHT_STRUCT;
constexpr std::uint64_t known_parts = (std::uint64_t{PERF_SAMPLE_WEIGHT_STRUCT} << 1) - 1;
// Kernels go on adding to these, so a sample with any of them may be longer than we expect.
constexpr std::uint64_t growing_parts = ~known_parts | PERF_SAMPLE_BRANCH_STACK |
                                        PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR |
                                        PERF_SAMPLE_AUX;

constexpr std::uint64_t branch_counters = 1 << 19;

// In the order of Measures.
constexpr auto measure_parts = std::to_array<std::pair<const char*, std::uint64_t>>({
    {"ip", PERF_SAMPLE_IP},
    {"addr", PERF_SAMPLE_ADDR},
    {"period", PERF_SAMPLE_PERIOD},
    {"weight", weight_parts},
    {"data_src", PERF_SAMPLE_DATA_SRC},
    {"transaction", PERF_SAMPLE_TRANSACTION},
    {"phys_addr", PERF_SAMPLE_PHYS_ADDR},
    {"cgroup", PERF_SAMPLE_CGROUP},
    {"data_page_size", PERF_SAMPLE_DATA_PAGE_SIZE},
    {"code_page_size", PERF_SAMPLE_CODE_PAGE_SIZE},
});

std::size_t words_in(std::uint64_t bits) {
  return static_cast<std::size_t>(std::popcount(bits));
}

// A task without a user context, such as a kernel thread, has the ABI 0 and no registers.
void read_registers(Cursor& cursor, std::uint64_t mask, StackParts& parts) {
  const std::uint64_t abi = cursor.u64();
  if (abi != PERF_SAMPLE_REGS_ABI_NONE) {
    parts.registers = cursor.take(words_in(mask), sizeof(std::uint64_t));
    parts.is_narrow = abi == PERF_SAMPLE_REGS_ABI_32;
  }
}

// The room for the copy is followed by how much of it is in use.
void read_user_stack(Cursor& cursor, StackParts& parts) {
  const std::string_view room = cursor.take(cursor.u64());
  if (!room.empty()) {
    parts.copy = room.substr(0, cursor.u64());
    parts.is_cut = parts.copy.size() == room.size();
  }
}

}  // namespace

SampleLayout::SampleLayout(const perf_event_attr& attr)
    : attr_(attr),
      is_simple_(!has(~(fixed_parts | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_RAW))),
      fixed_size_(word * words_in(attr.sample_type & fixed_parts)),
      in_sample_{offset_after(before_task, PERF_SAMPLE_TID),
                 offset_after(before_time, PERF_SAMPLE_TIME),
                 offset_after(before_cpu, PERF_SAMPLE_CPU)} {
  if (attr.sample_id_all != 0) {
    trailer_size_ = word * words_in(attr.sample_type & trailer_parts);
    in_trailer_ = {offset_after(0, PERF_SAMPLE_TID),
                   offset_after(PERF_SAMPLE_TID, PERF_SAMPLE_TIME),
                   offset_after(trailer_before_cpu, PERF_SAMPLE_CPU)};
  }
}

std::size_t SampleLayout::offset_after(std::uint64_t earlier_parts, std::uint64_t part) const {
  return has(part) ? word * words_in(attr_.sample_type & earlier_parts) : absent;
}

std::optional<std::size_t> SampleLayout::id_offset() const {
  if (has(PERF_SAMPLE_IDENTIFIER)) {
    return 0;
  }
  return has(PERF_SAMPLE_ID) ? std::optional(offset_after(before_id, PERF_SAMPLE_ID))
                             : std::nullopt;
}

std::optional<std::size_t> SampleLayout::id_offset_from_end() const {
  if (trailer_size_ == 0 || !id_offset()) {
    return std::nullopt;
  }
  if (has(PERF_SAMPLE_IDENTIFIER)) {
    return word;
  }
  return trailer_size_ - offset_after(PERF_SAMPLE_TID | PERF_SAMPLE_TIME, PERF_SAMPLE_ID);
}

EventHeader SampleLayout::trailer_stamp(std::string_view record) const {
  return stamp_at(record.substr(record.size() - trailer_size_), in_trailer_);
}

bool SampleLayout::check(std::string_view sample, std::string_view& payload) const {
  Tail tail;
  const bool fits = read_tail(sample, tail);
  payload = tail.payload;
  return fits;
}

Word SampleLayout::read_if(std::uint64_t part, Cursor& cursor) const {
  return has(part) ? cursor.read<Word>() : 0;
}

// The parts from the first one of varying length on.
[[gnu::always_inline]] inline bool SampleLayout::read_tail(std::string_view sample,
                                                           Tail& tail) const {
  Cursor cursor(sample);
  cursor.take(fixed_size_);
  if (!is_simple_) {
    tail.measures.emplace();
  }
  if (has(PERF_SAMPLE_READ)) {
    read_counters(cursor, tail);
  }
  if (has(PERF_SAMPLE_CALLCHAIN)) {
    tail.stack.call_chain = cursor.take(cursor.u64(), word);
  }
  if (has(PERF_SAMPLE_RAW)) {
    tail.payload = cursor.take(cursor.u32());
  }
  if (has(PERF_SAMPLE_BRANCH_STACK)) {
    skip_branches(cursor);
  }
  if (has(PERF_SAMPLE_REGS_USER)) {
    read_registers(cursor, attr_.sample_regs_user, tail.stack);
  }
  if (has(PERF_SAMPLE_STACK_USER)) {
    read_user_stack(cursor, tail.stack);
  }
  if (!is_simple_) {
    read_last_parts(cursor, *tail.measures);
  }
  return cursor && (cursor.rest().empty() || has(growing_parts));
}

void SampleLayout::read_last_parts(Cursor& cursor, Measures& measures) const {
  measures.weight = read_if(weight_parts, cursor);
  if (has(PERF_SAMPLE_WEIGHT_STRUCT)) {
    measures.weight &= 0xffff'ffff;  // two other latencies share the word
  }
  measures.data_src = read_if(PERF_SAMPLE_DATA_SRC, cursor);
  measures.transaction = read_if(PERF_SAMPLE_TRANSACTION, cursor);
  if (has(PERF_SAMPLE_REGS_INTR)) {
    StackParts ignored;
    read_registers(cursor, attr_.sample_regs_intr, ignored);
  }
  measures.phys_addr = read_if(PERF_SAMPLE_PHYS_ADDR, cursor);
  measures.cgroup = read_if(PERF_SAMPLE_CGROUP, cursor);
  measures.data_page_size = read_if(PERF_SAMPLE_DATA_PAGE_SIZE, cursor);
  measures.code_page_size = read_if(PERF_SAMPLE_CODE_PAGE_SIZE, cursor);
}

// One counter is followed by its times, id and losses. A group has its times once, at the start.
void SampleLayout::read_counters(Cursor& cursor, Tail& tail) const {
  const std::uint64_t format = attr_.read_format;
  const std::size_t times =
      words_in(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
  std::size_t stride = 1 + words_in(format & (PERF_FORMAT_ID | PERF_FORMAT_LOST));
  std::uint64_t count = 1;
  if ((format & PERF_FORMAT_GROUP) != 0) {
    count = cursor.u64();
    cursor.take(times, word);
  } else {
    stride += times;
  }
  const std::string_view counters = cursor.take(count, stride * word);
  tail.value_count = std::min(counters.size() / (stride * word), Measures::max_values);
  for (std::size_t i = 0; i < tail.value_count; ++i) {
    tail.measures->values[i] = load<Word>(counters, i * stride * word);
  }
}

void SampleLayout::skip_branches(Cursor& cursor) const {
  const std::uint64_t count = cursor.u64();
  if ((attr_.branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX) != 0) {
    cursor.u64();
  }
  cursor.take(count, sizeof(perf_branch_entry));
  if ((attr_.branch_sample_type & branch_counters) != 0) {
    cursor.take(count, word);
  }
}

std::span<const Word> SampleLayout::measure(std::string_view sample, Measures& measures) const {
  const auto fixed_part = [&](std::uint64_t earlier_parts, std::uint64_t part, Word otherwise) {
    return has(part) ? load<Word>(sample, offset_after(earlier_parts, part)) : otherwise;
  };
  Tail tail;
  if (!is_simple_) {
    read_tail(sample, tail);
    measures = *tail.measures;
  }
  measures.ip = fixed_part(before_ip, PERF_SAMPLE_IP, 0);
  measures.addr = fixed_part(before_addr, PERF_SAMPLE_ADDR, 0);
  measures.period =
      fixed_part(before_period, PERF_SAMPLE_PERIOD, static_cast<Word>(attr_.sample_period));
  return {&measures.ip, is_simple_ ? measure_period + 1 : measure_parts.size() + tail.value_count};
}

StackParts SampleLayout::stack_parts(std::string_view sample) const {
  if (is_simple_ && has(PERF_SAMPLE_CALLCHAIN)) {
    return {sample.substr(fixed_size_ + word, load<std::uint64_t>(sample, fixed_size_) * word)};
  }
  Tail tail;
  read_tail(sample, tail);
  return tail.stack;
}

// A fixed period is the same for every sample, so perf may leave it out of them.
std::uint8_t SampleLayout::missing_measures() const {
  return (has(PERF_SAMPLE_IP) ? 0 : 1 << measure_ip) |
         (has(PERF_SAMPLE_ADDR) ? 0 : 1 << measure_addr) |
         (has(PERF_SAMPLE_PERIOD) || attr_.freq == 0 ? 0 : 1 << measure_period);
}

std::vector<std::pair<std::string, std::size_t>> SampleLayout::measure_names(
    std::size_t group_size) const {
  std::vector<std::pair<std::string, std::size_t>> names;
  for (std::size_t i = 0; i < measure_parts.size(); ++i) {
    if (i <= measure_period ? (missing_measures() >> i & 1) == 0 : has(measure_parts[i].second)) {
      names.emplace_back(measure_parts[i].first, i);
    }
  }
  const std::size_t counters = (attr_.read_format & PERF_FORMAT_GROUP) != 0 ? group_size : 1;
  for (std::size_t i = 0; has(PERF_SAMPLE_READ) && i < std::min(counters, Measures::max_values);
       ++i) {
    names.emplace_back(fmt::format("values[{}]", i), measure_parts.size() + i);
  }
  return names;
}

}  // namespace dtq::perf
