#include "runtime/trace/formats/perf_data/description.h"

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/base/input/cursor.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/symbols/elf_file.h"

namespace dtq::perf {
namespace {

bool read_formats(Cursor& cursor, std::string_view group, int long_size,
                  std::vector<TracepointFormat>& formats) {
  bool is_sound = true;
  for (std::uint32_t left = cursor.u32(); left > 0 && cursor; --left) {
    const std::string_view text = cursor.take(cursor.u64());
    if (std::optional<TracepointFormat> format = TracepointFormat::parse(group, text, long_size)) {
      formats.push_back(std::move(*format));
    } else {
      is_sound = false;
    }
  }
  return is_sound;
}

// This is the header of trace-cmd's trace.dat, up to version 6: copies of files from tracefs.
bool read_tracing_data(Cursor cursor, std::vector<TracepointFormat>& formats) {
  constexpr std::string_view magic = "\x17\x08\x44tracing";
  if (cursor.take(magic.size()) != magic) {
    return false;
  }
  cursor.c_string();  // the version
  cursor.take(1);     // the byte order
  const int long_size = cursor.read<std::uint8_t>() == 4 ? 4 : 8;
  cursor.u32();  // the page size
  for (const std::string_view file : {"header_page", "header_event"}) {
    if (cursor.c_string() != file) {
      return false;
    }
    cursor.take(cursor.u64());
  }
  bool is_sound = read_formats(cursor, "ftrace", long_size, formats);
  for (std::uint32_t left = cursor.u32(); left > 0 && cursor; --left) {
    const std::string_view group = cursor.c_string();
    is_sound = read_formats(cursor, group, long_size, formats) && is_sound;
  }
  return is_sound && cursor;
}

// The events are listed again, in the same order, each with its name.
bool read_event_names(Cursor cursor, std::vector<OpenedEvent>& events) {
  const std::uint32_t count = cursor.u32();
  const std::uint32_t attr_size = cursor.u32();
  for (std::size_t i = 0; i < std::min<std::size_t>(count, events.size()) && cursor; ++i) {
    cursor.take(attr_size);
    const std::uint32_t id_count = cursor.u32();
    events[i].name = cursor.counted_string();
    cursor.take(id_count, sizeof(std::uint64_t));
  }
  return static_cast<bool>(cursor);
}

// One instant, read from the calendar and from the clock that stamps the records.
std::optional<std::int64_t> read_wall_clock_offset(Cursor cursor) {
  const std::uint32_t version = cursor.u32();
  cursor.u32();  // which clock
  const std::uint64_t wall_time = cursor.u64();
  const std::uint64_t trace_time = cursor.u64();
  if (!cursor || version != 1) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(wall_time - trace_time);
}

// What follows "--" is the recorded command.
bool names_filter(Cursor& cursor) {
  bool has_filter = false;
  std::string_view word;
  for (std::uint32_t left = cursor.u32(); left > 0 && cursor && word != "--"; --left) {
    word = cursor.counted_string();
    has_filter |= word == "--filter" || word.starts_with("--filter=");
  }
  return has_filter;
}

bool read_build_ids(Cursor cursor, Description& description) {
  while (!cursor.rest().empty()) {
    const auto header = cursor.read<perf_event_header>();
    description.add_build_id(header.misc, cursor.take(header.size - sizeof header));
  }
  return static_cast<bool>(cursor);
}

// Lists of the CPUs that share a chip and a core come first. Old versions stop there.
bool read_chips(Cursor cursor, std::uint32_t cpu_count, CpuPlaces& chips) {
  for (int list = 0; list < 2; ++list) {
    for (std::uint32_t left = cursor.u32(); left > 0 && cursor; --left) {
      cursor.counted_string();
    }
  }
  for (std::uint32_t cpu = 0; cpu < cpu_count && cursor.rest().size() >= 8; ++cpu) {
    cursor.u32();  // the core
    chips[static_cast<std::int32_t>(cpu)] = cursor.read<std::int32_t>();
  }
  return static_cast<bool>(cursor);
}

// `list` reads "0-3,8,10-11".
void add_node(std::int32_t node, std::string_view list, CpuPlaces& nodes) {
  while (!list.empty()) {
    std::string_view range = take_until(list, ",");
    const std::uint16_t first = parse_as<std::uint16_t>(take_until(range, "-")).value_or(0);
    const std::uint16_t last = parse_as<std::uint16_t>(range).value_or(first);
    // No CPU is in two nodes, which also bounds the work that damage can cause.
    for (std::int32_t cpu = first; cpu <= last; ++cpu) {
      if (!nodes.emplace(cpu, node).second) {
        return;
      }
    }
  }
}

bool read_nodes(Cursor cursor, CpuPlaces& nodes) {
  for (std::uint32_t left = cursor.u32(); left > 0 && cursor; --left) {
    const auto node = cursor.read<std::int32_t>();
    cursor.take(2, sizeof(std::uint64_t));  // its memory
    add_node(node, cursor.counted_string(), nodes);
  }
  return static_cast<bool>(cursor);
}

}  // namespace

OpenedEvent OpenedEvent::parse(std::string_view attr, std::string_view ids) {
  OpenedEvent event;
  attr.copy(reinterpret_cast<char*>(&event.attr), sizeof event.attr);
  for (Cursor cursor(ids); cursor.rest().size() >= sizeof(std::uint64_t);) {
    event.ids.push_back(cursor.u64());
  }
  return event;
}

bool Description::is_wanted(Feature feature) {
  using enum Feature;
  constexpr std::array wanted = {tracing_data,  build_ids,    release,     architecture,
                                 cpu_count,     command_line, event_names, cpu_topology,
                                 numa_topology, clock_data};
  return std::ranges::count(wanted, feature) > 0;
}

bool Description::add_feature(Feature feature, std::string_view bytes) {
  Cursor cursor(bytes);
  switch (feature) {
    case Feature::tracing_data:
      return read_tracing_data(cursor, formats);
    case Feature::event_names:
      return read_event_names(cursor, events);
    case Feature::architecture:
      machine = cursor.counted_string();
      return !machine.empty();
    case Feature::clock_data:
      wall_clock_offset = read_wall_clock_offset(cursor);
      return wall_clock_offset.has_value();
    case Feature::build_ids:
      return read_build_ids(cursor, *this);
    case Feature::cpu_topology:
      return read_chips(cursor, cpu_count, cpu_chips);
    case Feature::numa_topology:
      return read_nodes(cursor, cpu_nodes);
    case Feature::release:
      release = cursor.counted_string();
      break;
    case Feature::cpu_count:
      cpu_count = cursor.u32();
      break;
    case Feature::command_line:
      has_filter |= names_filter(cursor);
      break;
    default:
      break;
  }
  return static_cast<bool>(cursor);
}

void Description::add_build_id(std::uint16_t misc, std::string_view body) {
  constexpr std::uint16_t has_size = 1 << 15;
  Cursor cursor(body);
  cursor.u32();  // which machine
  std::string_view id = cursor.take(max_build_id_size);
  const std::size_t size = cursor.u32() & 0xff;
  id = id.substr(0, (misc & has_size) != 0 ? size : max_build_id_size);
  const std::string_view path = until_nul(cursor.rest());
  const int mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
  if (mode == PERF_RECORD_MISC_USER) {
    build_ids[std::string(path)] = symbols::hexadecimal(id);
  } else if (mode == PERF_RECORD_MISC_KERNEL &&
             (path == "[kernel.kallsyms]" || path.find("vmlinux") != std::string_view::npos)) {
    kernel_build_id = symbols::hexadecimal(id);
  }
}

const TracepointFormat* Description::format_of(const OpenedEvent& event) const {
  if (event.attr.type != PERF_TYPE_TRACEPOINT) {
    return nullptr;
  }
  const auto found = std::ranges::find(formats, event.attr.config, &TracepointFormat::id);
  return found == formats.end() ? nullptr : &*found;
}

}  // namespace dtq::perf
