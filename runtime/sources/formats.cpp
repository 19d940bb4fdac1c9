#include "runtime/sources/formats.h"

#include <fmt/format.h>

#include <filesystem>
#include <utility>
#include <vector>

#include "runtime/abi/error.h"
#include "runtime/sources/chrome_json/chrome_json_format.h"
#include "runtime/sources/csv/csv_format.h"
#include "runtime/sources/ctf/ctf_format.h"
#include "runtime/sources/ftrace/ftrace_format.h"
#include "runtime/sources/json_lines/json_lines_format.h"
#include "runtime/sources/perf_data/perf_data.h"
#include "runtime/sources/perf_script/perf_script_format.h"
#include "runtime/sources/recording/recording_format.h"
#include "runtime/sources/strace/strace_format.h"
#include "runtime/sources/trace_dat/trace_dat_format.h"

namespace dtq {
namespace {

// Formats with a magic number come first, and the one that takes nearly any text comes last.
std::vector<Format> formats() {
  return {
      recording_format(),   perf_data_format(),  trace_dat_format(), ctf_format(),
      chrome_json_format(), json_lines_format(), ftrace_format(),    perf_script_format(),
      strace_format(),      csv_format(),
  };
}

// A log may begin with a good deal of the traced program's own output.
constexpr std::size_t max_head = std::size_t{1} << 20;

std::string format_names() {
  std::vector<std::string_view> names;
  for (const Format& format : formats()) {
    names.push_back(format.name);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

std::unique_ptr<Source> open_folder(const std::string& path, const SourceContext& context) {
  for (const Format& format : formats()) {
    if (format.open_folder == nullptr) {
      continue;
    }
    if (std::unique_ptr<Source> source = format.open_folder(path, context)) {
      return source;
    }
  }
  throw Error(
      fmt::format("{} is a folder, but holds no trace such as `strace -ff -o` writes", path));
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
  throw Error(fmt::format("{} is in no format that dtq reads ({}; plain, gzip or zstd)",
                          input.name(), format_names()));
}

}  // namespace

std::unique_ptr<Source> open_trace(const std::string& path, const SourceContext& context) {
  std::error_code ignored;
  if (path != "-" && std::filesystem::is_directory(path, ignored)) {
    return open_folder(path, context);
  }
  Input input(path, context.stop);
  bool is_whole = false;
  while (true) {
    for (const Format& format : formats()) {
      if (format.recognises(input.window(), is_whole)) {
        return format.open(std::move(input), context);
      }
    }
    if (is_whole) {
      refuse(input);
    }
    is_whole = input.window().size() >= max_head || !input.read_more();
  }
}

}  // namespace dtq
