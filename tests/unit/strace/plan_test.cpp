// What depends on the script's plan, or on how the log arrives.
#include <fmt/core.h>
#include <unistd.h>

#include <array>

#include "read_log.h"
#include "runtime/trace/pipeline/formats.h"

namespace dtq::test {
namespace {

// A source that reads from a pipe, which the test fills.
class PipedLog {
 public:
  PipedLog(std::string_view start, CapturePlan plan) : plan_(std::move(plan)), batch_(plan_) {
    std::array<int, 2> ends = {};
    REQUIRE(pipe(ends.data()) == 0);
    const FileDescriptor reader(ends[0]);
    writer_ = FileDescriptor(ends[1]);
    add(start);
    source_ = open_trace(fmt::format("/dev/fd/{}", ends[0]), {catalogue_, strings_, report, stop});
    source_->start(filter_);
  }

  void add(std::string_view text) const {
    REQUIRE(write(writer_.get(), text.data(), text.size()) == std::ssize(text));
  }

  // Would wait for ever if the source kept its rows until the end of the log.
  const Batch& read() {
    do {
      batch_.clear();
      has_ended = !source_->read(batch_);
    } while (batch_.size() == 0 && !has_ended);
    return batch_;
  }

  TraceReport report;
  StopRequest stop;
  bool has_ended = false;

 private:
  Catalogue catalogue_;
  StringPool strings_;
  CapturePlan plan_;
  ProbeFilter filter_{catalogue_, plan_};
  Batch batch_;
  FileDescriptor writer_;
  std::unique_ptr<Source> source_;
};

TEST_CASE("strace: rows come as a pipe grows, and a stop in mid-line is no damage") {
  PipedLog log("7 1700000000.0 close(3) = 0 <0.1>\n7 1700000001.0 clo",
               {.enablings = {{.pattern = entries, .columns = 1}}, .columns = {{"arg0"}}});
  CHECK(log.read().values(0)[0] == 3);

  log.add("se(4) = 0 <0.1>\n7 1700000002.0 close(5) = 1");
  log.stop.raise();
  const Batch& last = log.read();
  REQUIRE(last.size() == 1);
  CHECK(last.values(0)[0] == 4);
  CHECK(log.has_ended);
  CHECK(log.report.losses().empty());
  CHECK(log.report.notices().empty());
}

TEST_CASE("strace: a blocked call does not hold up a pipe, and its buffer is read on return") {
  PipedLog log("7 read(0,  <unfinished ...>\n",
               {.enablings = {{.pattern = calls, .columns = 3, .memory = true}},
                .columns = {{"arg1"}, {"arg2"}}});
  const Batch& entry = log.read();
  const auto buffer = static_cast<std::uint64_t>(entry.values(0)[0]);
  CHECK(entry.rows()[0].missing == 2);

  log.add("7 <... read resumed>\"hi\"..., 64) = 64\n");
  const Batch& exit = log.read();
  REQUIRE(exit.regions(0).size() == 1);
  CHECK(exit.regions(0)[0].address == buffer);
  CHECK(exit.regions(0)[0].is_cut);
  CHECK(exit.bytes(exit.regions(0)[0]) == "hi");
}

TEST_CASE("strace: a child that a pipe shows long before its creation stays the same thread") {
  PipedLog log("7 vfork( <unfinished ...>\n8 sync() = 0\n",
               {.enablings = {{.pattern = {"syscall", "", "sync", "entry"}},
                              {.pattern = {"proc", "", "", "create"}}}});
  const std::uint32_t slot = log.read().rows()[0].thread.slot;

  log.add("7 <... vfork resumed>) = 8\n8 sync() = 0\n");
  const Batch& later = log.read();
  REQUIRE(later.size() == 2);
  CHECK(later.rows()[0].thread.tid == 7);
  CHECK(later.rows()[1].thread.slot == slot);
}

TEST_CASE("strace: a notice is given only if the script reads what the log lacks") {
  const auto notices = [](CapturePlan plan, ColumnMask numeric = 0) {
    plan.enablings = {{.pattern = calls, .columns = 1, .numeric_columns = numeric}};
    plan.columns = {{"arg0"}};
    PipedLog log("7 08:00:00 chdir(\"a\") = 0\n8 08:00:01 chdir(\"b\") = 0\n", plan);
    log.stop.raise();
    log.read();
    return log.report.notices();
  };
  const auto says = [](const std::vector<Notice>& told, std::string_view words) {
    return told.size() == 1 && describe(told[0]).find(words) != std::string::npos;
  };
  CHECK(notices({}).empty());
  CHECK(says(notices({}, 1), "strace -e raw=chdir"));
  CHECK(says(notices({.reads_ids = true}), "thread 8"));
  CHECK(says(notices({.reads_execname = true}), "strace -Y"));
  CHECK(says(notices({.reads_timestamp = true}), "strace -T"));
}

}  // namespace
}  // namespace dtq::test
