#include <algorithm>
#include <random>

#include "recording.h"
#include "runtime/base/error.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

constexpr std::size_t sample_size = 48;

Recording twenty_samples() {
  Recording recording;
  const auto clock = recording.add_cpu_clock();
  recording.add_event("page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
  for (Time time = 1; time <= 20; ++time) {
    recording.sample(clock, {.time = time});
  }
  return recording;
}

// Nothing if the bytes are refused.
std::optional<ReadTrace> try_to_read(std::string_view bytes) {
  try {
    return read_bytes(bytes, {all("")},
                      {{"arg0"}, {"args->ip"}, {"args->filename", FieldType::string}});
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::ptrdiff_t count_samples(const ReadTrace& trace) {
  return std::ranges::count_if(
      trace.firings, [](const Firing& firing) { return firing.probe.provider == "event"; });
}

TEST_CASE("perf.data: one damaged record costs that record, and its place is given") {
  Recording recording = twenty_samples();
  const std::size_t place = 5 * sample_size;
  std::string patch;
  std::size_t offset = 0;
  SUBCASE("unknown type") {
    patch = pack(0x4242);
  }
  SUBCASE("the type of another record") {
    patch = pack(PERF_RECORD_EXIT);
  }
  SUBCASE("size 0") {
    offset = 6;
    patch = pack(std::uint16_t{0});
  }
  SUBCASE("a size that takes in the next record") {
    offset = 6;
    patch = pack(std::uint16_t{2 * sample_size});
  }
  SUBCASE("a size that goes beyond the end") {
    offset = 6;
    patch = pack(std::uint16_t{0x8000});
  }
  SUBCASE("unknown event") {
    offset = 8;
    patch = words({9});
  }
  SUBCASE("a time in the next century") {
    offset = 32;
    patch = words({Word{1} << 62});
  }
  recording.data.replace(place + offset, patch.size(), patch);
  const ReadTrace trace = read_bytes(recording.file(), {all("event")});
  CHECK(trace.firings.size() == 19);
  CHECK(trace.watermark == 20);
  REQUIRE(trace.report.losses().size() == 1);
  CHECK(trace.report.total(Loss::records_damaged) == 1);
  CHECK(trace.report.losses()[0].first_place ==
        fmt::format("byte {}", recording.data_offset() + place));
}

TEST_CASE("perf.data: reading goes on after a long stretch of damage") {
  Recording recording = twenty_samples();
  recording.data.insert(10 * sample_size, 20'000 * sample_size + 3, '\0');
  const ReadTrace trace = read_bytes(recording.pipe(), {all("event")});
  CHECK(trace.firings.size() == 20);
  CHECK(trace.report.total(Loss::records_damaged) > 1000);
}

TEST_CASE("perf.data: a file cut anywhere gives its whole records, and says that it is cut") {
  const Recording recording = twenty_samples();
  const std::string file = recording.file();
  for (std::size_t size = 8; size < file.size(); size += 3) {
    CAPTURE(size);
    const std::optional<ReadTrace> trace = try_to_read(file.substr(0, size));
    REQUIRE(trace.has_value() == (size >= recording.data_offset()));
    if (trace) {
      const std::size_t whole = (size - recording.data_offset()) / sample_size;
      CHECK(count_samples(*trace) == std::min<std::size_t>(whole, 20));
      CHECK(trace->report.total(Loss::input_truncated) > 0);
    }
  }
}

TEST_CASE("perf.data: a pipe that ends inside a record says so") {
  const std::string pipe = twenty_samples().pipe();
  for (std::size_t cut = 1; cut <= sample_size; ++cut) {
    const ReadTrace trace = read_bytes(pipe.substr(0, pipe.size() - cut), {all("event")});
    CHECK(trace.firings.size() == 19);
    CHECK(trace.report.total(Loss::input_truncated) == (cut == sample_size ? 0 : 1));
  }
}

TEST_CASE("perf.data: system calls are recognised in a file that has lost its formats") {
  std::string file = read_file(trace_path("io_threads.data"));
  const Lines whole = lines_of(read_bytes(file, {all("syscall")}));
  file.resize(file.size() / 2);
  SUBCASE("cut short") {}
  SUBCASE("perf was killed") {
    file.replace(48, 8, words({0}));
  }
  const ReadTrace trace = read_bytes(file, {{"event", "raw_syscalls", "", ""}});
  CHECK(trace.firings.size() > whole.size() / 3);
  CHECK(trace.report.total(Loss::input_truncated) > 0);
  CHECK(trace.report.total(Loss::records_damaged) == 0);
  CHECK(has_notice(trace, "recognised by its content"));
  CHECK(read_bytes(file, {all("syscall")}).firings.size() == trace.firings.size());
}

TEST_CASE("perf.data: other tracepoints that have lost their formats are not guessed at") {
  std::string file = read_file(trace_path("tasks.data"));
  file.resize(file.size() / 2);
  const ReadTrace trace = read_bytes(file, {all("syscall"), all("event")});
  REQUIRE_FALSE(trace.firings.empty());
  for (const Firing& firing : trace.firings) {
    CHECK(firing.probe.module == "tracepoint");
  }
}

TEST_CASE("perf.data: a damaged format costs its tracepoint's fields, and nothing else") {
  Recording recording;
  const auto event = recording.add_tracepoint("demo", "tick", {"unsigned long counts[2];8;16;0"});
  recording.hit(event, {.time = 1}, words({7, 8}));
  const std::string file = recording.file();
  for (std::size_t place = file.find("name: tick"); place < file.find("print fmt"); ++place) {
    for (const char damage : {'\0', '\x80', '"'}) {
      std::string damaged = file;
      damaged[place] = damage;
      CAPTURE(place);
      const ReadTrace trace = read_bytes(damaged, {all("event")});
      CHECK(lines_of(trace) == Lines{"1 :100/100 tick"});
      CHECK(trace.report.total(Loss::records_damaged) == 1);
    }
  }
}

TEST_CASE("perf.data: no sample is lost to a damaged byte without a report") {
  std::mt19937 random(2008);
  for (const char* name : {"tasks.data", "cpu_clock.data"}) {
    const std::string file = read_file(trace_path(name));
    const std::ptrdiff_t samples = count_samples(*try_to_read(file));
    for (int round = 0; round < 300; ++round) {
      std::string damaged = file;
      const std::size_t place = random() % file.size();
      damaged[place] = static_cast<char>(random());
      CAPTURE(name);
      CAPTURE(place);
      const std::optional<ReadTrace> trace = try_to_read(damaged);
      CHECK((!trace || count_samples(*trace) == samples || !trace->report.losses().empty()));
    }
  }
}

}  // namespace
}  // namespace dtq::test
