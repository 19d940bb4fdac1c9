#include "runtime/sources/perf_data/description.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/sources/perf_data/cursor.h"

namespace dtq::perf {
namespace {

bool is_feature(std::uint64_t number, Feature feature) {
  return number == static_cast<std::uint64_t>(feature);
}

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
bool read_event_names(Cursor cursor, std::vector<Event>& events) {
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

}  // namespace

Event Event::parse(std::string_view attr, std::string_view ids) {
  Event event;
  attr.copy(reinterpret_cast<char*>(&event.attr), sizeof event.attr);
  for (Cursor cursor(ids); cursor.rest().size() >= sizeof(std::uint64_t);) {
    event.ids.push_back(cursor.u64());
  }
  return event;
}

bool Description::is_wanted(std::uint64_t feature) {
  return is_feature(feature, Feature::tracing_data) || is_feature(feature, Feature::architecture) ||
         is_feature(feature, Feature::event_names) || is_feature(feature, Feature::clock_data);
}

bool Description::add_feature(std::uint64_t feature, std::string_view bytes) {
  Cursor cursor(bytes);
  if (is_feature(feature, Feature::tracing_data)) {
    return read_tracing_data(cursor, formats);
  }
  if (is_feature(feature, Feature::event_names)) {
    return read_event_names(cursor, events);
  }
  if (is_feature(feature, Feature::architecture)) {
    machine = cursor.counted_string();
    return !machine.empty();
  }
  if (is_feature(feature, Feature::clock_data)) {
    wall_clock_offset = read_wall_clock_offset(cursor);
    return wall_clock_offset.has_value();
  }
  return true;
}

const TracepointFormat* Description::format_of(const Event& event) const {
  if (event.attr.type != PERF_TYPE_TRACEPOINT) {
    return nullptr;
  }
  const auto found = std::ranges::find(formats, event.attr.config, &TracepointFormat::id);
  return found == formats.end() ? nullptr : &*found;
}

}  // namespace dtq::perf
