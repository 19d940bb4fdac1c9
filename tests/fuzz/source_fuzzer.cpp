// Any bytes must either be read to the end, in time order, or be refused with an Error. The seeds
// decide which format is tried.
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "runtime/base/error.h"
#include "runtime/trace/model/read_options.h"
#include "runtime/trace/pipeline/formats.h"

namespace dtq {

namespace {

void require(bool condition) {
  if (!condition) {
    std::abort();
  }
}

CapturePlan plan_everything(const Catalogue& catalogue) {
  CapturePlan plan = {
      .enablings = {{.pattern = {}, .columns = ~ColumnMask{0}, .memory = true}},
      .columns = {{"arg0"}, {"arg1"}, {"arg2"}, {"arg3"}, {"arg4"}, {"arg5"}, {"errno"}},
      .reads_ids = true,
      .reads_execname = true,
      .reads_timestamp = true};
  const Signature* previous = nullptr;
  for (ProbeId probe = 0; probe < catalogue.size(); ++probe) {
    if (catalogue[probe].signature == previous) {
      continue;
    }
    previous = catalogue[probe].signature;
    for (const Field& field : previous->fields) {
      const bool is_planned = field.type == FieldType::string
                                  ? bool(plan.string_column(field.name))
                                  : bool(plan.integer_column(field.name));
      if (!is_planned && plan.columns.size() < max_columns) {
        plan.columns.push_back(field);
      }
    }
  }
  return plan;
}

void read_to_end(Source& source, const Catalogue& catalogue) {
  const CapturePlan plan = plan_everything(catalogue);
  ProbeFilter filter(catalogue, plan);
  source.start(filter);
  Batch batch(plan);
  Time latest = 0;
  // A few bytes of a profile can stand for millions of samples.
  constexpr std::size_t most_rows = 200'000;
  std::size_t rows = 0;
  for (bool has_more = true; has_more && rows < most_rows; batch.clear()) {
    has_more = source.read(batch);
    rows += batch.size();
    for (const Row& row : batch.rows()) {
      require(batch.origin && row.time >= latest && row.time <= batch.watermark);
      require(row.probe < catalogue.size());
      latest = row.time;
    }
  }
}

// One of the ways in which a user can name the format.
ReadOptions naming(std::size_t choice) {
  constexpr std::array formats = {
      "perf.data",  "trace.dat",    "chrome-json", "json-lines", "ftrace",     "perf-script",
      "strace",     "csv",          "access-log",  "syslog",     "glog",       "cri",
      "postgresql", "docker",       "logfmt",      "lines",      "perfetto",   "jfr",
      "pprof",      "otlp",         "otlp-json",   "cpuprofile", "speedscope", "jaeger",
      "zipkin",     "folded-stacks"};
  choice %= formats.size() + 2;
  if (choice < formats.size()) {
    return {.format = formats[choice], .year = 2023};
  }
  if (choice == formats.size()) {
    return {.pattern = R"(^(?P<time>\S+) (?P<pid>\d+)?(?P<message>.*))"};
  }
  return {.headings = {"time", "event", "size"}};
}

void read_bytes(std::string_view bytes, const ReadOptions& options) {
  const FileDescriptor file(memfd_create("trace", 0));
  require(write(file.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
  Catalogue catalogue;
  StringPool strings;
  TraceReport report;
  const StopRequest stop;
  try {
    const std::unique_ptr<Source> source = open_trace("/proc/self/fd/" + std::to_string(file.get()),
                                                      {catalogue, strings, report, stop, &options});
    source->configure({});
    source->discover({});
    read_to_end(*source, catalogue);
  } catch (const Error&) {
    return;
  }
}

}  // namespace
}  // namespace dtq

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  dtq::read_bytes(bytes, {});
  dtq::read_bytes(bytes, dtq::naming(size));
  return 0;
}
