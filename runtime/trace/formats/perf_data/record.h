// The body of a recording is a series of records. Each begins with a perf_event_header: a type, 16
// bits of flags and a size. Types below 64 are the kernel's, in <linux/perf_event.h>, though perf
// also makes up some of them to describe what was there before it began. The others are perf's own.
#pragma once

#include <linux/perf_event.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "runtime/base/input/cursor.h"
#include "runtime/trace/model/event.h"

namespace dtq::perf {

// Those of perf's own types that we act on.
inline constexpr std::uint32_t attr_record = 64;
inline constexpr std::uint32_t tracing_data_record = 66;
inline constexpr std::uint32_t build_id_record = 67;
inline constexpr std::uint32_t finished_round_record = 68;
inline constexpr std::uint32_t auxtrace_record = 71;
inline constexpr std::uint32_t thread_map_record = 73;
inline constexpr std::uint32_t event_update_record = 78;
inline constexpr std::uint32_t feature_record = 80;
inline constexpr std::uint32_t compressed_record = 81;
inline constexpr std::uint32_t finished_init_record = 82;
inline constexpr std::uint32_t compressed2_record = 83;

inline constexpr std::size_t record_header_size = sizeof(perf_event_header);

struct Record {
  std::uint32_t type = 0;
  std::uint16_t misc = 0;
  // What follows the header.
  std::string_view body;
  // Where it is in the file, or where the compressed record that held it is.
  std::uint64_t offset = 0;

  bool is_from_kernel() const { return type < attr_record; }
  bool is_compressed() const { return type == compressed_record || type == compressed2_record; }
  bool is_in_user_mode() const {
    const int mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
    return mode == PERF_RECORD_MISC_USER || mode == PERF_RECORD_MISC_GUEST_USER;
  }
};

// Where a record begins is known only once the one before has been loaded, so the CPU cannot run
// ahead.
inline void prefetch_after(const char* record) {
  __builtin_prefetch(record + 1024);
  __builtin_prefetch(record + 1024 + 64);
}

// Whether the type is known and such a record can have that size. The format has no checksum and no
// marker between records, so this is all that tells a header from damage.
bool is_plausible(const perf_event_header& header);

// For one of the kernel's types, the shortest that its body can be without the trailer.
std::size_t least_body_size(std::uint32_t type);

// The name in the body of a COMM record.
inline std::string_view name_in(std::string_view body) {
  return until_nul(body.substr(sizeof(TaskId)));
}

// The file name in an MMAP or MMAP2 record, and all that follows it.
std::string_view mapped_file_of(const Record& record);

// Whether `bytes` begin with several plausible records, or with as many as there is room for.
bool begins_with_records(std::string_view bytes);
// How much begins_with_records() may look at.
inline constexpr std::size_t max_lookahead = 3 << 16;

// The zstd data in a record of either compressed type.
std::string_view compressed_bytes_of(const Record& record);

}  // namespace dtq::perf
