#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <filesystem>
#include <random>

#include "busy_machine.h"
#include "driver/record/open_plan.h"
#include "driver/session/session.h"
#include "runtime/base/error.h"
#include "tests/support/files.h"
#include "tests/support/property.h"

namespace dtq::test {
namespace {

struct Script {
  EventOrder order;
  const char* text;
  // Which events are dropped when the state is full depends on their order.
  bool has_drops = false;
};

constexpr std::array scripts = {
    Script{EventOrder::any, "syscall::: { @[execname, tid, probefunc, probename] = count(); }"},
    Script{EventOrder::any, R"(
      BEGIN { least = 2; @low[""] = min(7); }
      syscall:::entry /arg0 >= least/ {
        this->name = strjoin(execname, probefunc);
        @low[this->name] = min(arg2); @spread[cpu] = stddev(arg2); @sizes = quantize(arg2);
        @middle[probefunc] = percentile(arg2, 50); @names[arg0] = distinct(this->name);
      }
      syscall:::return { @errors[errno] = sum(arg0); @last = max(timestamp); })"},
    // Late in the trace it has a fault, and then a string that is cut.
    Script{EventOrder::any, R"(
      #pragma D option strsize=70
      syscall:::entry /timestamp > 1070000000/ { @[probefunc] = sum(1000 / arg2); }
      syscall:::entry /timestamp > 1075000000 && arg2 == 1/ { @cut[strjoin(lltostr(-1, 2), execname)] = count(); }
      ERROR { @faults[execname] = count(); })"},
    Script{EventOrder::any, "syscall:::entry { @[arg2, tid] = count(); } END { trunc(@, 50); }"},
    Script{EventOrder::any, R"(
      #pragma D option statesize=24k
      syscall:::entry { @[lltostr(timestamp / 200000)] = count(); })",
           true},
    Script{EventOrder::per_thread, R"(
      self int64_t hash;
      syscall:::entry { self->start = timestamp; self->hash = (self->hash * 31 + arg2) % 1000000007; }
      syscall:::return /self->start/ {
        @time[execname] = quantize(timestamp - self->start); @order[tid] = sum(self->hash);
        self->start = 0;
      }
      proc:::lwp-exit { @left[tid] = sum(self->hash); })"},
    Script{EventOrder::per_thread, R"(
      self uint64_t last;
      syscall::: { @[execname, probefunc] = max(timestamp - self->last); self->last = timestamp; })"},
    // These two cost enough to be shared among threads, and have faults and cut strings all along.
    Script{EventOrder::any, R"(
      #pragma D option strsize=70
      syscall:::entry {
        @[toupper(strjoin(lltostr(arg2 % 7, 2), execname)), tolower(lltostr(timestamp % 11))] = sum(1000 / (arg2 % 97));
        @cut[strjoin(lltostr(-arg0, 2), execname)] = count();
      }
      ERROR { @faults[execname] = sum(1 / (tid % 2)); })"},
    Script{EventOrder::per_thread, R"(
      self string path;
      syscall::: {
        self->path = substr(strjoin(strjoin(lltostr(timestamp), probefunc), self->path != NULL ? self->path : execname), 0, 60);
        @[tid, toupper(substr(self->path, 10, 3))] = sum(1000 / (index(self->path, "7") + 1));
      })"},
    Script{EventOrder::serial, R"(
      int64_t hash;
      syscall::write: { hash = hash * 31 + tid + arg0; }
      tick-10ms { printf("%d %d\n", timestamp, hash); })"},
    Script{EventOrder::serial, R"(
      syscall::openat:return /errno != 0/ { printf("%d %s\n", timestamp, execname); }
      syscall::read:entry /timestamp > 1060000000/ { exit(3); })"},
};

struct Run {
  std::string output;
  std::vector<std::string> messages;
  EventOrder order = {};

  bool operator==(const Run&) const = default;
};

Run run(const std::string& path, const std::string& script, std::size_t jobs) {
  const TemporaryFolder folder;
  const StopRequest stop;
  Run run;
  Session session({.traces = {path}}, stop, [&](Severity /*severity*/, std::string_view text) {
    run.messages.emplace_back(text);
  });
  session.compile(
      {.scripts = {{"test.d", script}}, .options = {"quiet", fmt::format("jobs={}", jobs)}});
  OutputFile output(folder.path() / "output");
  session.run({output});
  run.output = read_file(folder.path() / "output");
  run.order = session.program().plan.order;
  return run;
}

void convert(const std::string& from, const std::string& to) {
  const StopRequest stop;
  Trace trace({.traces = {from}, .recording = RecordingOptions{to, true, 1}}, stop,
              [](Severity /*severity*/, std::string_view /*text*/) {});
  trace.discover_all();
  trace.start(make_open_plan(trace.catalogue(), {{}}));
  trace.read([](const Batch& /*batch*/) {});
  trace.finish();
}

// It spares the start and the end, which describe the rest.
std::string damaged(std::string bytes, std::mt19937_64& random) {
  for (int left = 2; left > 0; --left) {
    const std::size_t place = (bytes.size() / 4) + (random() % 1000 * bytes.size() / 2000);
    bytes.replace(place, 200, 200, static_cast<char>(random()));
  }
  return bytes;
}

// Three chunks of a .dtq file, and thirty blocks of a perf.data file.
constexpr std::size_t calls = 40'000;

TEST_CASE("threads: neither their number nor a looser order changes an answer") {
  check_property(2, [] {
    const std::uint64_t seed =
        *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
    const TemporaryFolder folder;
    const std::string original = folder.write("perf.data", record_busy_machine(seed, calls));
    const std::string converted = folder.path() / "converted.dtq";
    convert(original, converted);
    std::mt19937_64 random(seed);
    for (const Script& script : scripts) {
      CAPTURE(std::string(script.text));
      // This clause has every record read by itself, and handled in time order on one thread.
      const Run plain = run(original, std::string(script.text) + " event::: { seen++; }", 1);
      REQUIRE(plain.order == EventOrder::serial);
      REQUIRE(plain.output.size() > 50);
      for (const std::string& path : {original, converted}) {
        CAPTURE(path);
        const Run alone = run(path, script.text, 1);
        CHECK(alone.order == script.order);
        CHECK((script.has_drops || alone.output == plain.output));
        const Run shared = run(path, script.text, 2 + (random() % 6));
        CHECK((shared.output == alone.output));
        CHECK(fmt::to_string(fmt::join(shared.messages, "\n")) ==
              fmt::to_string(fmt::join(alone.messages, "\n")));
      }
    }
  });
}

TEST_CASE("threads: damage is reported alike, however far ahead the decoding is") {
  const TemporaryFolder folder;
  const std::string original = folder.write("perf.data", record_busy_machine(1, calls));
  const std::string converted = folder.path() / "converted.dtq";
  convert(original, converted);
  std::size_t reports = 0;
  check_property(16, [&] {
    std::mt19937_64 random(
        *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
    const std::string path = folder.write(
        "damaged", damaged(read_file(random() % 2 == 0 ? original : converted), random));
    const char* script = scripts[random() % scripts.size()].text;
    const Run alone = run(path, script, 1);
    RC_ASSERT(run(path, script, 2 + (random() % 6)) == alone);
    reports += std::ranges::count_if(
        alone.messages, [](const std::string& text) { return text.ends_with(" skipped"); });
  });
  CHECK(reports >= 4);
}

TEST_CASE("threads: a file that shrinks while it is read is an error or a loss") {
  const TemporaryFolder folder;
  const std::string original = folder.write("perf.data", record_busy_machine(2, calls));
  const std::string converted = folder.path() / "converted.dtq";
  convert(original, converted);
  for (const std::string& path : {converted, original}) {
    CAPTURE(path);
    const StopRequest stop;
    Trace trace({.traces = {path}}, stop, [](Severity /*severity*/, std::string_view /*text*/) {});
    trace.configure({"jobs=2"});
    trace.start({.enablings = {{{"syscall", "", "", ""}}}});
    const std::uintmax_t half = std::filesystem::file_size(path) / 2;
    try {
      trace.read([&](const Batch& /*batch*/) { std::filesystem::resize_file(path, half); });
      CHECK(std::ranges::count(trace.report().losses(), Loss::input_truncated,
                               &TraceReport::Entry::kind) == 1);
    } catch (const Error& error) {
      CHECK(std::string_view(error.what()).ends_with("became shorter while it was being read"));
    }
  }
}

}  // namespace
}  // namespace dtq::test
