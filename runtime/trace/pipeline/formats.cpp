#include "runtime/trace/pipeline/formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/base/error.h"
#include "runtime/base/input/input.h"
#include "runtime/base/input/line_reader.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/chrome_json/chrome_json_format.h"
#include "runtime/trace/formats/cpuprofile/cpuprofile_format.h"
#include "runtime/trace/formats/csv/csv_format.h"
#include "runtime/trace/formats/ctf/ctf_format.h"
#include "runtime/trace/formats/folded/folded_format.h"
#include "runtime/trace/formats/ftrace/ftrace_format.h"
#include "runtime/trace/formats/jaeger/jaeger_format.h"
#include "runtime/trace/formats/jfr/jfr_format.h"
#include "runtime/trace/formats/json_lines/json_lines_format.h"
#include "runtime/trace/formats/otlp/otlp_binary_format.h"
#include "runtime/trace/formats/otlp/otlp_json_format.h"
#include "runtime/trace/formats/perf_data/perf_data.h"
#include "runtime/trace/formats/perf_script/perf_script_format.h"
#include "runtime/trace/formats/perfetto/perfetto_format.h"
#include "runtime/trace/formats/pprof/pprof_format.h"
#include "runtime/trace/formats/recording/recording_format.h"
#include "runtime/trace/formats/records/json_stream.h"
#include "runtime/trace/formats/speedscope/speedscope_format.h"
#include "runtime/trace/formats/strace/strace_format.h"
#include "runtime/trace/formats/text_logs/text_formats.h"
#include "runtime/trace/formats/trace_dat/trace_dat_format.h"
#include "runtime/trace/formats/zipkin/zipkin_format.h"
#include "runtime/trace/model/reader.h"
#include "runtime/trace/pipeline/format_choice.h"
#include "runtime/trace/pipeline/reader_source.h"

namespace dtq {
namespace {

// Folded stacks of one depth would pass for CSV with semicolons.
Format csv_unless_folded() {
  Format format = csv_format();
  format.recognises = [](std::string_view head, bool is_whole) {
    return csv_format().recognises(head, is_whole) && !folded_format().recognises(head, is_whole);
  };
  return format;
}

// The first that recognises a trace reads it.
std::vector<Format> formats() {
  return {
      // Binary.
      perf_data_format(),
      trace_dat_format(),
      ctf_format(),
      perfetto_format(),
      jfr_format(),
      pprof_format(),
      otlp_binary_format(),
      // JSON with members of its own, and then any JSON.
      docker_format(),
      cpuprofile_format(),
      speedscope_format(),
      otlp_json_format(),
      jaeger_format(),
      zipkin_format(),
      chrome_json_format(),
      json_lines_format(),
      // Text. The title of a CSV file may be like a log's line, and that like a folded stack.
      ftrace_format(),
      perf_script_format(),
      strace_format(),
      csv_unless_folded(),
      cri_format(),
      postgresql_format(),
      access_log_format(),
      syslog_format(),
      glog_format(),
      logfmt_format(),
      folded_format(),
      lines_format(),
  };
}

// A log may begin with a good deal of the traced program's own output.
constexpr std::size_t max_head = std::size_t{1} << 20;

std::unique_ptr<Source> open_folder(const std::string& path, const SourceContext& context) {
  for (const Format& format : formats()) {
    if (format.open_folder == nullptr) {
      continue;
    }
    if (std::unique_ptr<Reader> reader = format.open_folder(path, context)) {
      return make_source(std::move(reader), context);
    }
  }
  throw Error(fmt::format(
      "{} is a folder, but holds neither a CTF trace nor the logs of `strace -ff -o`", path));
}

// A wrapping that dtq does not undo, known by the bytes at an offset.
struct Wrapping {
  std::size_t offset;
  std::string_view magic;
  std::string_view complaint;
};

constexpr std::array wrappings = std::to_array<Wrapping>({
    {0, "PK\x03\x04", "is a zip archive or a workbook; unpack it, or save it as CSV"},
    {257, {"ustar\0", 6}, "is a tar archive; unpack it"},
    {257, {"ustar  \0", 8}, "is a tar archive; unpack it"},
});

// Comes before the formats, since an archive may show enough of a text to pass for it.
void refuse_if_wrapped(const Input& input) {
  const std::string_view head = input.window();
  for (const Wrapping& wrapping : wrappings) {
    if (head.substr(std::min(wrapping.offset, head.size())).starts_with(wrapping.magic)) {
      throw Error(fmt::format("{} {}", input.name(), wrapping.complaint));
    }
  }
}

// Only the end of a long JSON object shows whether it is a record or holds a whole trace.
bool read_more_head(Input& input) {
  const std::string_view head = input.window();
  if (head.size() < max_head) {
    return input.read_more();
  }
  const std::string_view text = trimmed(head);
  return head.size() <= LineReader::max_length && text.starts_with('{') &&
         !records::json_length(text) && input.fill(2 * head.size());
}

// A format that the user has named need not wait for a slow pipe to prove it.
bool has_paused(const Input& input) {
  return contains(input.window(), "\n") && !input.wait(std::chrono::milliseconds(250));
}

[[noreturn]] void refuse(const Input& input) {
  if (input.was_stopped()) {
    throw Error(fmt::format("stopped before {} gave any event", input.name()));
  }
  if (input.damage()) {
    throw Error(fmt::format("cannot read {}: {}", input.name(), *input.damage()));
  }
  if (input.window().empty()) {
    throw Error(fmt::format("{} is empty", input.name()));
  }
  throw Error(fmt::format("{} is in no format that dtq reads. {}", input.name(),
                          advice_on_unknown(formats(), input.window())));
}

}  // namespace

std::unique_ptr<Source> open_trace(const std::string& path, const SourceContext& context) {
  const std::optional<Format> named = named_format(formats(), or_defaults(context.read_options));
  std::error_code ignored;
  if (path != "-" && std::filesystem::is_directory(path, ignored)) {
    return open_folder(path, context);
  }
  Input input(path, context.stop);
  bool is_whole = false;
  while (true) {
    refuse_if_wrapped(input);
    // It holds rows, which have been through the pipeline already.
    if (is_recording(input.window())) {
      return open_recording(std::move(input), context);
    }
    const bool is_forced = named && is_whole && !input.window().empty();
    for (const Format& format : named ? std::vector{*named} : formats()) {
      if (is_forced || format.recognises(input.window(), is_whole)) {
        return make_source(format.open(std::move(input), context), context);
      }
    }
    if (is_whole) {
      refuse(input);
    }
    is_whole = (named && has_paused(input)) || !read_more_head(input);
  }
}

}  // namespace dtq
