// The forms that a recording comes in, and the order of its events.
#include <sys/stat.h>
#include <zstd.h>

#include <fstream>
#include <memory>

#include "recording.h"
#include "runtime/base/error.h"
#include "runtime/trace/pipeline/formats.h"
#include "tests/support/files.h"

namespace dtq::test {
namespace {

using doctest::Contains;

Recording two_cpus() {
  Recording recording;
  const auto clock = recording.add_cpu_clock();
  recording.comm({}, "perf-exec");
  recording.sample(clock, {.time = 10});
  recording.sample(clock, {.time = 40});
  recording.end_round();
  recording.comm({.time = 20, .cpu = 1}, "app", PERF_RECORD_MISC_COMM_EXEC);
  recording.sample(clock, {.time = 30, .cpu = 1});
  recording.sample(clock, {.time = 40, .pid = 7, .cpu = 1});
  recording.end_round();
  return recording;
}

// As `perf record -z` does it: one stream that is never closed, cut into records of `piece` bytes.
std::string compress(std::string_view records, std::size_t piece, bool is_padded) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  std::string result;
  for (; !records.empty(); records.remove_prefix(std::min(piece, records.size()))) {
    std::string packed(ZSTD_compressBound(piece), '\0');
    const std::string_view plain = records.substr(0, piece);
    ZSTD_inBuffer from = {plain.data(), plain.size(), 0};
    ZSTD_outBuffer to = {packed.data(), packed.size(), 0};
    REQUIRE(ZSTD_compressStream2(context.get(), &to, &from, ZSTD_e_flush) == 0);
    packed.resize(to.pos);
    result += is_padded ? record(83, pack(to.pos) + padded(packed)) : record(81, packed);
  }
  return result;
}

TEST_CASE("perf.data: every form of a recording gives the same events, in time order") {
  Recording recording = two_cpus();
  std::string bytes;
  SUBCASE("file") {
    bytes = recording.file();
  }
  SUBCASE("pipe") {
    bytes = recording.pipe();
  }
  SUBCASE("gzipped file") {
    bytes = gzip(recording.file());
  }
  SUBCASE("pipe through zstd") {
    bytes = zstd(recording.pipe());
  }
  SUBCASE("records that span compressed records") {
    recording.data = compress(recording.data, 21, false);
    bytes = recording.file();
  }
  SUBCASE("the padded kind of compressed record") {
    recording.data = compress(recording.data, 100, true);
    bytes = recording.pipe();
  }
  const ReadTrace trace = read_bytes(bytes, {all("event")}, {{"cpu"}});
  CHECK(lines_of(trace, {{"cpu"}}) == Lines{"10 perf-exec/100 cpu-clock 0",
                                            "30 app/100 cpu-clock 1", "40 app/100 cpu-clock 0",
                                            "40 :7/7 cpu-clock 1"});
  CHECK(trace.report.losses().empty());
  CHECK(trace.info.target_pid == 100);
  CHECK(trace.origin == 10);
}

TEST_CASE("perf.data: a compressed record may unpack to many buffers") {
  Recording recording;
  const auto clock = recording.add_cpu_clock();
  for (Time time = 1; time <= 10'000; ++time) {
    recording.sample(clock, {.time = time});
  }
  recording.data = compress(recording.data, recording.data.size(), true);
  CHECK(read_bytes(recording.file(), {all("event")}).firings.size() == 10'000);
}

TEST_CASE("perf.data: what follows damage to compressed data is counted, not unpacked") {
  Recording recording = two_cpus();
  const std::string stream = compress(recording.data, 112, false);
  const std::size_t first_size = static_cast<unsigned char>(stream[6]);
  recording.data = stream.substr(0, first_size) + words({-1}) + stream.substr(first_size);
  const ReadTrace trace = read_bytes(recording.file(), {all("event")});
  CHECK(lines_of(trace) == Lines{"10 perf-exec/100 cpu-clock"});
  CHECK(trace.report.total(Loss::records_damaged) == 3);
}

TEST_CASE("perf.data: a pipe gives its due events before it waits for more") {
  const TemporaryFolder folder;
  const std::string path = folder.path() / "fifo";
  REQUIRE(mkfifo(path.c_str(), 0600) == 0);
  std::fstream writer(path, std::ios::in | std::ios::out);
  Recording recording;
  const auto clock = recording.add_cpu_clock();
  for (const Time time : {10, 20, 1'000'000'000}) {
    recording.sample(clock, {.time = time});
    recording.end_round();
  }
  writer << recording.pipe() << std::flush;

  Catalogue catalogue;
  StringPool strings;
  TraceReport report;
  const StopRequest stop;
  const std::unique_ptr<Source> source = open_trace(path, {catalogue, strings, report, stop});
  const CapturePlan plan = {.enablings = {{all("event")}}};
  ProbeFilter filter(catalogue, plan);
  source->start(filter);
  Batch batch(plan);
  CHECK(source->read(batch));
  CHECK(batch.size() == 2);

  writer.close();
  batch.clear();
  CHECK_FALSE(source->read(batch));
  CHECK(report.losses().empty());
}

TEST_CASE("perf.data: an event that comes too late fires at the watermark, and is counted") {
  Recording recording;
  const auto clock = recording.add_cpu_clock();
  recording.sample(clock, {.time = 50});
  recording.end_round();
  recording.sample(clock, {.time = 900'000'000});
  // Enough to fill the block that is sorted as one.
  for (int i = 0; i < 100'000; ++i) {
    recording.end_round();
  }
  recording.sample(clock, {.time = 20, .pid = 7});
  const ReadTrace trace = read_bytes(recording.file(), {all("event")});
  CHECK(lines_of(trace) ==
        Lines{"50 :100/100 cpu-clock", "880000000 :7/7 cpu-clock", "900000000 :100/100 cpu-clock"});
  CHECK(trace.report.total(Loss::events_out_of_order) == 1);
}

TEST_CASE("perf.data: an event that a short stall made late is still put in its place") {
  Recording recording;
  const auto clock = recording.add_cpu_clock();
  recording.sample(clock, {.time = 50});
  recording.end_round();
  recording.end_round();
  recording.sample(clock, {.time = 20, .pid = 7});
  const ReadTrace trace = read_bytes(recording.file(), {all("event")});
  CHECK(lines_of(trace) == Lines{"20 :7/7 cpu-clock", "50 :100/100 cpu-clock"});
  CHECK(trace.report.losses().empty());
}

TEST_CASE("perf.data: the origin and the watermark do not depend on the script") {
  const ReadTrace trace = read_bytes(two_cpus().file(), {});
  CHECK(trace.origin == 10);
  CHECK(trace.watermark == 40);
}

TEST_CASE("perf.data: without times, events keep the order of the file") {
  Recording recording;
  const auto clock = recording.add_cpu_clock();
  recording.attr(clock).sample_type &= ~std::uint64_t{PERF_SAMPLE_TIME};
  recording.sample(clock, {});
  recording.comm({}, "app");
  recording.sample(clock, {});
  CHECK(fire(recording, {all("event")}) == Lines{"0 :100/100 cpu-clock", "0 app/100 cpu-clock"});
  CHECK_FALSE(read_bytes(recording.file(), {}).info.has_timestamps);
}

TEST_CASE("perf.data: the payload of a hardware trace is stepped over") {
  Recording recording;
  const auto clock = recording.add_cpu_clock();
  recording.sample(clock, {.time = 1});
  const std::string lookalike = recording.data;
  recording.data += record(71, pack(lookalike.size()) + words({0, 0, 0, 0})) + lookalike;
  recording.sample(clock, {.time = 2});
  CHECK(fire(recording, {all("event")}) == Lines{"1 :100/100 cpu-clock", "2 :100/100 cpu-clock"});
  CHECK(has_notice(read_bytes(recording.pipe(), {}), "hardware trace"));
}

TEST_CASE("perf.data: a loss that both the kernel and perf tell of is counted once") {
  Recording recording;
  const auto clock = recording.add_cpu_clock();
  recording.kernel_record(PERF_RECORD_LOST, {.time = 1}, words({clock, 30}));
  recording.kernel_record(PERF_RECORD_LOST, {.time = 2}, words({clock, 12}));
  std::uint64_t expected = 42;
  SUBCASE("perf's totals are the same") {
    recording.kernel_record(PERF_RECORD_LOST_SAMPLES, {}, words({40}));
    recording.kernel_record(PERF_RECORD_LOST_SAMPLES, {}, words({2}));
  }
  SUBCASE("more was lost after the last LOST record") {
    recording.kernel_record(PERF_RECORD_LOST_SAMPLES, {}, words({50}));
    expected = 50;
  }
  SUBCASE("the hardware dropped others") {
    recording.kernel_record(PERF_RECORD_LOST_SAMPLES, {.time = 3}, words({5}));
    expected = 47;
  }
  SUBCASE("a filter dropped others") {
    recording.kernel_record(PERF_RECORD_LOST_SAMPLES, {}, words({900}), 1 << 15);
  }
  CHECK(read_bytes(recording.file(), {}).report.total(Loss::events_lost) == expected);
}

TEST_CASE("perf.data: the wall clock comes from the clock data") {
  Recording recording = two_cpus();
  CHECK_FALSE(read_bytes(recording.file(), {}).info.wall_clock_offset);
  recording.other_features[29] = pack(1, 1) + words({5000, 300});
  CHECK(read_bytes(recording.file(), {}).info.wall_clock_offset == 4700);
  CHECK(read_bytes(recording.pipe(), {}).info.wall_clock_offset == 4700);
}

TEST_CASE("perf.data: the target is the process that perf followed") {
  Recording recording;
  recording.add_cpu_clock();
  std::optional<std::int32_t> expected;
  SUBCASE("-p") {
    recording.follow(31);
    expected = 30;
  }
  SUBCASE("-a") {
    recording.follow(-1);
  }
  recording.comm({.pid = 30, .tid = 31}, "server");
  CHECK(read_bytes(recording.file(), {}).info.target_pid == expected);
}

TEST_CASE("perf.data: the folder of `perf record --kcore` is read") {
  const TemporaryFolder folder;
  folder.write("data", two_cpus().file());
  CHECK(read_trace(folder.path(), {all("event")}).firings.size() == 4);
}

TEST_CASE("perf.data: what cannot be read is refused, with the reason") {
  Recording recording = two_cpus();
  std::string bytes;
  const char* reason = "";
  SUBCASE("big-endian") {
    bytes = "2ELIFREP" + recording.file().substr(8);
    reason = "big-endian";
  }
  SUBCASE("--threads") {
    recording.other_features[24] = words({1});
    bytes = recording.file();
    reason = "--threads";
  }
  SUBCASE("perf stat") {
    recording.other_features[19] = "";
    bytes = recording.file();
    reason = "perf stat";
  }
  SUBCASE("half a header") {
    bytes = recording.file().substr(0, 60);
    reason = "header is damaged or cut short";
  }
  SUBCASE("several events, and no ids") {
    recording.attr(recording.add_cpu_clock()).sample_type = PERF_SAMPLE_IP;
    bytes = recording.file();
    reason = "which of its events";
  }
  CHECK_THROWS_WITH_AS(read_bytes(bytes, {}), Contains(reason), Error);
}

}  // namespace
}  // namespace dtq::test
