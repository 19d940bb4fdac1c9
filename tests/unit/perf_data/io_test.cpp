#include <algorithm>

#include "recording.h"
#include "runtime/trace/providers/pending_io.h"
#include "tests/support/property.h"
#include "tests/support/run_script.h"

namespace dtq::test {
namespace {

constexpr std::uint32_t disk = (254 << 20) | 16;

struct BlockTrace {
  explicit BlockTrace(std::int64_t followed = -1, const char* start = "block_bio_queue")
      : queue(add(start)),
        request_end(add("block_rq_complete")),
        bio_end(add("block_bio_complete")) {
    recording.follow(followed);
    recording.comm({}, "a");
  }

  Recording::EventId add(const char* name) {
    return recording.add_tracepoint(
        "block", name,
        {"sector_t sector;8;8;0", "dev_t dev;16;4;0", "unsigned int nr_sector;20;4;0",
         "char rwbs[8];24;8;0", "int error;32;4;1"});
  }

  void hit(Recording::EventId event, const char* letters, Word sector, std::uint32_t count,
           int error = 0) {
    recording.hit(event, {.time = ++now, .pid = event == queue ? 100 : 0},
                  pack(sector, disk, count) + padded(letters) + pack(error));
  }

  Lines lines() const { return fire(recording, {all("io")}, {{"args[0]->b_blkno"}}); }

  Recording recording;
  Recording::EventId queue;
  Recording::EventId request_end;
  Recording::EventId bio_end;
  Time now = 0;
};

}  // namespace

TEST_CASE("io: a merged request ends each of its I/Os, and a split one ends with its last part") {
  BlockTrace trace;
  trace.hit(trace.queue, "W", 100, 8);
  trace.hit(trace.queue, "W", 108, 8);
  trace.hit(trace.queue, "R", 100, 64);
  trace.hit(trace.request_end, "R", 132, 32);
  trace.hit(trace.request_end, "W", 100, 16);
  trace.hit(trace.request_end, "R", 100, 32);
  CHECK(trace.lines() == Lines{"1 a/100 start 100", "2 a/100 start 108", "3 a/100 start 100",
                               "5 swapper/0 done 100", "5 swapper/0 done 108",
                               "6 swapper/0 done 100"});
}

TEST_CASE("io: a flush, and a durable write to a disk without FUA, end after the flush") {
  BlockTrace trace;
  trace.hit(trace.queue, "FWS", 0, 0);
  trace.hit(trace.request_end, "FF", -1, 0);
  trace.hit(trace.request_end, "WS", 0, 0);
  trace.hit(trace.queue, "FWFS", 40, 8);
  trace.hit(trace.request_end, "WS", 40, 8);
  trace.hit(trace.request_end, "FF", 0, 0);
  trace.hit(trace.request_end, "WS", 40, 0);
  trace.hit(trace.queue, "WFS", 80, 8);
  trace.hit(trace.request_end, "WFS", 80, 8);
  CHECK(trace.lines() == Lines{"1 a/100 start 0", "3 swapper/0 done 0", "4 a/100 start 40",
                               "7 swapper/0 done 40", "8 a/100 start 80", "9 swapper/0 done 80"});
}

TEST_CASE("io: a device without requests tells only of a bio's last part, or of its end") {
  BlockTrace trace;
  trace.hit(trace.queue, "R", 8, 64);
  trace.hit(trace.bio_end, "R", 40, 32);
  trace.hit(trace.queue, "R", 200, 8);
  trace.hit(trace.bio_end, "R", 208, 0);
  CHECK(trace.lines() == Lines{"1 a/100 start 8", "2 swapper/0 done 8", "3 a/100 start 200",
                               "4 swapper/0 done 200"});
}

TEST_CASE("io: the rest of a split bio, which old kernels queue again, is no new I/O") {
  BlockTrace trace;
  const auto split =
      trace.recording.add_tracepoint("block", "block_split",
                                     {"sector_t sector;8;8;0", "sector_t new_sector;16;8;0",
                                      "char rwbs[8];24;8;0", "dev_t dev;32;4;0"});
  trace.hit(trace.queue, "W", 8, 64);
  trace.recording.hit(split, {.time = ++trace.now}, words({8, 40}) + padded("W") + pack(disk));
  trace.hit(trace.queue, "W", 40, 32);
  trace.hit(trace.request_end, "W", 8, 32);
  trace.hit(trace.request_end, "W", 40, 32);
  CHECK(trace.lines() == Lines{"1 a/100 start 8", "5 swapper/0 done 8"});
}

TEST_CASE("io: an end without a start fires only in a trace of the whole system") {
  for (const std::int64_t followed : {-1, 100}) {
    BlockTrace trace(followed);
    trace.hit(trace.request_end, "R", 8, 8);
    trace.hit(trace.request_end, "N", 0, 0);
    CHECK(trace.lines() == (followed == -1 ? Lines{"1 swapper/0 done 8"} : Lines{}));
  }
}

TEST_CASE("io: requests stand in for bios where the trace has only those") {
  BlockTrace trace(-1, "block_rq_issue");
  trace.hit(trace.queue, "R", 8, 8);
  trace.hit(trace.request_end, "R", 8, 8);
  trace.hit(trace.bio_end, "R", 8, 8);
  CHECK(trace.lines() == Lines{"1 a/100 start 8", "2 swapper/0 done 8"});
}

TEST_CASE("io: a script pairs start and done by either key, and reads every member") {
  BlockTrace trace;
  trace.hit(trace.queue, "RA", 8, 16);
  trace.hit(trace.queue, "WSM", 80, 8);
  trace.hit(trace.queue, "D", 800, 80);
  trace.hit(trace.request_end, "WSM", 80, 8);
  trace.hit(trace.request_end, "RA", 8, 8);
  trace.hit(trace.request_end, "RA", 16, 8, -EIO);
  const ScriptRun run = run_script(R"(
    io:::start { a[arg0] = timestamp; b[args[0]->b_edev, args[0]->b_blkno] = timestamp; }
    io:::start /args[0]->b_flags == (B_BUSY | B_WRITE | B_ASYNC | B_DISCARD)/ { printf("discard\n"); }
    io:::done {
      printf("%d %d %s %d %d %d %d:%d %s %s %s\n", timestamp - a[arg0],
          timestamp - b[args[0]->b_edev, args[0]->b_blkno],
          args[0]->b_flags == (B_DONE | B_WRITE | B_META) ? "write" :
          args[0]->b_flags == (B_DONE | B_READ | B_ASYNC | B_ERROR) ? "read" : "?",
          args[0]->b_bcount, args[0]->b_resid, args[0]->b_error, args[1]->dev_major,
          getminor(args[0]->b_edev), args[1]->dev_statname, args[1]->dev_pathname,
          args[2]->fi_pathname);
    }
    vminfo:::pgpg*, sysinfo:::b* { printf("%s %d\n", probename, arg0); })",
                                   trace.recording.file());
  CHECK(run.messages.empty());
  CHECK(run.output ==
        "pgpgin 2\nbread 1\npgpgout 1\nbwrite 1\ndiscard\n"
        "2 2 write 4096 0 0 254:16 254:16 /dev/block/254:16 <unknown>\n"
        "5 5 read 8192 4096 5 254:16 254:16 /dev/block/254:16 <unknown>\n\n");
}

TEST_CASE("io: however sectors are cut into requests, each I/O ends once, with its last sector") {
  check_property(200, [] {
    const auto sizes = *rc::gen::container<std::vector<std::uint32_t>>(rc::gen::inRange(1U, 40U));
    PendingIo pending;
    std::vector<BlockRange> asked;
    std::uint64_t end = 0;
    for (const std::uint32_t size : sizes) {
      // The others are of tasks that are not traced.
      if (size % 5 != 0) {
        asked.push_back({.sector = end, .count = size});
        pending.add({.range = asked.back(), .serial = asked.size() - 1});
      }
      end += size;
    }
    std::vector<BlockRange> requests;
    for (std::uint64_t sector = 0; sector < end; sector = requests.back().end()) {
      requests.push_back({.sector = sector, .count = *rc::gen::inRange(1U, 90U)});
    }
    std::vector<bool> is_over(end + 90);
    std::vector<int> endings(asked.size());
    while (!requests.empty()) {
      std::swap(requests.back(), requests[*rc::gen::inRange<std::size_t>(0, requests.size())]);
      std::fill_n(is_over.begin() + static_cast<Word>(requests.back().sector),
                  requests.back().count, true);
      std::vector<BlockIo> done;
      pending.complete({requests.back()}, done);
      requests.pop_back();
      for (const BlockIo& io : done) {
        ++endings[io.serial];
      }
      for (std::size_t i = 0; i < asked.size(); ++i) {
        const auto first = is_over.begin() + static_cast<Word>(asked[i].sector);
        RC_ASSERT(endings[i] == (std::count(first, first + asked[i].count, false) == 0 ? 1 : 0));
      }
    }
  });
}

}  // namespace dtq::test
