#include "runtime/trace/formats/perf_data/record.h"

namespace dtq::perf {
namespace {

struct BodySize {
  std::size_t least;
  std::size_t most;
};

constexpr std::size_t any_size = 0xffff;
constexpr std::size_t max_path = 4096;
// The pid, time, CPU and ids that follow each of the kernel's records other than a sample.
constexpr std::size_t max_trailer = 48;

constexpr std::size_t mmap_fields = 32;
constexpr std::size_t mmap2_fields = 64;

constexpr std::uint32_t callchain_deferred_record = 22;
constexpr std::uint32_t last_own_record = 86;

BodySize kernel_body_size(std::uint32_t type) {
  switch (type) {
    case PERF_RECORD_MMAP:
      return {mmap_fields + 8, mmap_fields + max_path};
    case PERF_RECORD_MMAP2:
      return {mmap2_fields + 8, mmap2_fields + max_path};
    case PERF_RECORD_COMM:
      return {16, 8 + 256};
    case PERF_RECORD_SWITCH:
      return {0, 0};
    case PERF_RECORD_LOST_SAMPLES:
    case PERF_RECORD_ITRACE_START:
    case PERF_RECORD_SWITCH_CPU_WIDE:
    case PERF_RECORD_AUX_OUTPUT_HW_ID:
      return {8, 8};
    case PERF_RECORD_LOST:
    case PERF_RECORD_BPF_EVENT:
      return {16, 16};
    case PERF_RECORD_EXIT:
    case PERF_RECORD_FORK:
    case PERF_RECORD_THROTTLE:
    case PERF_RECORD_UNTHROTTLE:
    case PERF_RECORD_AUX:
      return {24, 24};
    case PERF_RECORD_KSYMBOL:
    case PERF_RECORD_CGROUP:
      return {16, 16 + max_path};
    default:
      return {0, any_size};
  }
}

BodySize own_body_size(std::uint32_t type) {
  switch (type) {
    case finished_round_record:
    case finished_init_record:
      return {0, 0};
    case tracing_data_record:
      return {4, 8};
    case auxtrace_record:
      return {40, 40};
    case compressed_record:
      return {1, any_size};
    default:
      return {8, any_size};
  }
}

}  // namespace

bool is_plausible(const perf_event_header& header) {
  if (header.size < record_header_size) {
    return false;
  }
  const std::size_t size = header.size - record_header_size;
  if (header.type >= PERF_RECORD_MMAP && header.type <= callchain_deferred_record) {
    const auto [least, most] = kernel_body_size(header.type);
    return size % 8 == 0 && size >= least && size <= most + max_trailer;
  }
  const auto [least, most] = own_body_size(header.type);
  return header.type >= attr_record && header.type <= last_own_record && size >= least &&
         size <= most;
}

std::size_t least_body_size(std::uint32_t type) {
  return kernel_body_size(type).least;
}

std::string_view mapped_file_of(const Record& record) {
  return record.body.substr(record.type == PERF_RECORD_MMAP ? mmap_fields : mmap2_fields);
}

bool begins_with_records(std::string_view bytes) {
  constexpr int convincing_count = 3;
  for (int count = 0; count < convincing_count; ++count) {
    if (bytes.size() < record_header_size) {
      return count > 0;
    }
    const auto header = load<perf_event_header>(bytes);
    if (!is_plausible(header)) {
      return false;
    }
    if (header.size > bytes.size()) {
      return count > 0;
    }
    bytes.remove_prefix(header.size);
  }
  return true;
}

// The newer type is padded to a multiple of 8 bytes, and so begins with the length of its data.
std::string_view compressed_bytes_of(const Record& record) {
  if (record.type == compressed_record) {
    return record.body;
  }
  Cursor cursor(record.body);
  return cursor.take(cursor.u64());
}

}  // namespace dtq::perf
