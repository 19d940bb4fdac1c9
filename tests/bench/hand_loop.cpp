// The benchmark's two queries, written by hand for its own perf.data and nothing else: the
// yardstick for what dtq's generality costs.
//
//   hand_loop count FILE      lines of "name number count"
//   hand_loop latency FILE    lines of "tid bucket count"
//
// It knows that every sample is raw_syscalls with the fields of `perf record`'s default, and it
// takes the shortcut that a hand-written loop can: instead of sorting the file, it sorts each
// thread's few out-of-order events.
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

template <typename Value>
Value load(const char* from) {
  Value value;
  std::memcpy(&value, from, sizeof(value));
  return value;
}

// Offsets in a sample of ip, tid, time, id, cpu, period and raw data.
constexpr std::size_t tid_at = 20;
constexpr std::size_t time_at = 24;
constexpr std::size_t raw_size_at = 56;
constexpr std::size_t number_at = 68;
constexpr std::uint32_t exit_raw_size = 28;
constexpr std::uint32_t finished_round = 68;
constexpr std::size_t max_number = 512;

struct Event {
  std::uint64_t time;
  bool is_entry;
};

struct Thread {
  // Each name that the thread has had, from when, and the calls made under it.
  struct Name {
    std::uint64_t since;
    std::string text;
    std::array<std::uint64_t, max_number> calls = {};
  };

  std::vector<Name> names;
  std::vector<Event> pending;
  std::uint64_t entered = 0;
  std::array<std::uint64_t, 65> histogram = {};

  // A name's record can follow the samples that bear it. These threads take their names as they
  // start, so only their early calls need to wait for that.
  std::uint64_t first_seen = ~std::uint64_t{0};
  std::vector<std::pair<std::uint64_t, std::size_t>> early_calls;
  std::array<std::uint64_t, max_number> later_calls = {};

  void count(std::uint64_t time, std::size_t number) {
    first_seen = std::min(first_seen, time);
    if (time - first_seen < 50'000'000) {
      early_calls.emplace_back(time, number);
    } else {
      ++later_calls[number];
    }
  }

  void name_calls() {
    names.back().calls = later_calls;
    for (const auto& [time, number] : early_calls) {
      ++(std::ranges::upper_bound(names, time, {}, &Name::since) - 1)->calls[number];
    }
  }

  void settle(std::uint64_t until) {
    if (!std::ranges::is_sorted(pending, {}, &Event::time)) {
      std::ranges::sort(pending, {}, &Event::time);
    }
    const auto end = std::ranges::upper_bound(pending, until, {}, &Event::time);
    for (auto event = pending.begin(); event != end; ++event) {
      if (!event->is_entry && entered != 0) {
        ++histogram[std::bit_width(event->time - entered)];
      }
      entered = event->is_entry ? event->time : 0;
    }
    pending.erase(pending.begin(), end);
  }
};

class Loop {
 public:
  explicit Loop(std::string_view file)
      : data_(file.substr(load<std::uint64_t>(file.data() + 40),
                          load<std::uint64_t>(file.data() + 48))) {}

  void count() {
    for_each([&](const perf_event_header& header, const char* record) {
      if (header.type != PERF_RECORD_SAMPLE) {
        note_name(header, record);
      } else if (load<std::uint32_t>(record + raw_size_at) != exit_raw_size) {
        thread(load<std::uint32_t>(record + tid_at))
            .count(load<std::uint64_t>(record + time_at),
                   load<std::uint64_t>(record + number_at) % max_number);
      }
    });
    for (auto& [tid, entry] : threads_) {
      entry.name_calls();
      for (const Thread::Name& name : entry.names) {
        print_counts(name);
      }
    }
  }

  void latency() {
    std::uint64_t latest = 0;
    std::uint64_t settled = 0;
    for_each([&](const perf_event_header& header, const char* record) {
      if (header.type == PERF_RECORD_SAMPLE) {
        const Event event = {load<std::uint64_t>(record + time_at),
                             load<std::uint32_t>(record + raw_size_at) != exit_raw_size};
        thread(load<std::uint32_t>(record + tid_at)).pending.push_back(event);
        latest = std::max(latest, event.time);
      } else if (header.type == finished_round) {
        for (auto& [tid, entry] : threads_) {
          entry.settle(settled);
        }
        settled = latest;
      }
    });
    for (auto& [tid, entry] : threads_) {
      entry.settle(latest);
      for (std::size_t bits = 0; bits < entry.histogram.size(); ++bits) {
        if (entry.histogram[bits] != 0) {
          fmt::print("{} {} {}\n", tid, bits == 0 ? 0 : std::uint64_t{1} << (bits - 1),
                     entry.histogram[bits]);
        }
      }
    }
  }

 private:
  template <typename Visit>
  void for_each(Visit visit) const {
    for (const char* record = data_.data(); record < data_.data() + data_.size();) {
      const auto header = load<perf_event_header>(record);
      visit(header, record);
      record += header.size;
    }
  }

  Thread& thread(std::uint32_t tid) {
    if (recent_ == nullptr || tid != recent_tid_) {
      recent_ = &threads_[tid];
      recent_tid_ = tid;
    }
    return *recent_;
  }

  // Both kinds of record end with tid, time, id and cpu.
  void note_name(const perf_event_header& header, const char* record) {
    if (header.type != PERF_RECORD_COMM && header.type != PERF_RECORD_FORK) {
      return;
    }
    const bool is_fork = header.type == PERF_RECORD_FORK;
    std::vector<Thread::Name>& names =
        thread(load<std::uint32_t>(record + (is_fork ? 16 : 12))).names;
    names.push_back(
        {load<std::uint64_t>(record + header.size - 24), is_fork ? "io_threads" : record + 16});
    std::ranges::sort(names, {}, &Thread::Name::since);
  }

  static void print_counts(const Thread::Name& name) {
    for (std::size_t number = 0; number < max_number; ++number) {
      if (name.calls[number] != 0) {
        fmt::print("{} {} {}\n", name.text, number, name.calls[number]);
      }
    }
  }

  std::string_view data_;
  std::map<std::uint32_t, Thread> threads_;
  Thread* recent_ = nullptr;
  std::uint32_t recent_tid_ = 0;
};

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): any failure may end it
  const int fd = argc == 3 ? open(argv[2], O_RDONLY) : -1;
  struct stat status = {};
  if (fstat(fd, &status) != 0) {
    fmt::print(stderr, "usage: hand_loop count|latency FILE\n");
    return 2;
  }
  const auto size = static_cast<std::size_t>(status.st_size);
  Loop loop(
      {static_cast<const char*>(mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0)),
       size});
  if (std::string_view(argv[1]) == "count") {
    loop.count();
  } else {
    loop.latency();
  }
  return 0;
}
