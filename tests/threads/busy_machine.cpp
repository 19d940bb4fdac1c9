#include "busy_machine.h"

#include <algorithm>
#include <array>
#include <random>
#include <utility>
#include <vector>

#include "../unit/perf_data/recording.h"

namespace dtq::test {
namespace {

class BusyMachine {
 public:
  explicit BusyMachine(std::uint64_t seed) : random_(seed) {
    recording_.follow(pid);
    for (Cpu& cpu : cpus_) {
      cpu.tid = next_tid_++;
    }
    waiting_ = {next_tid_++, next_tid_++};
  }

  std::string run(std::size_t calls) {
    for (std::size_t step = 0; step < 2 * calls; ++step) {
      now_ += below(3) * 1000;
      const auto number = static_cast<std::int32_t>(below(cpus_.size()));
      Cpu& cpu = cpus_[number];
      // What is recorded goes to that CPU's buffer.
      std::swap(recording_.data, cpu.buffer);
      advance(cpu, {now_, pid, cpu.tid, number});
      std::swap(recording_.data, cpu.buffer);
      if (below(is_hectic() ? 40 : 5000) == 0) {
        end_round();
      }
    }
    end_round();
    return recording_.file();
  }

 private:
  static constexpr std::int32_t pid = 100;

  struct Cpu {
    std::int32_t tid = 0;
    std::optional<Word> call = {};
    std::string buffer = {};
  };

  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }

  void advance(Cpu& cpu, const Where& where) {
    if (cpu.call) {
      const Word result = below(10) == 0 ? -ENOENT : static_cast<Word>(below(300));
      recording_.hit(exit_, where, words({*std::exchange(cpu.call, {}), result}));
    } else if (below(1500) == 0) {
      upset(cpu, where);
    } else if (below(is_hectic() ? 3 : 150) == 0) {
      std::swap(cpu.tid, waiting_[below(waiting_.size())]);
      now_ += 1000;  // no thread is on two CPUs at one time
    } else {
      constexpr std::array<Word, 5> usual = {0, 1, 1, 8, 257};
      constexpr std::array<Word, 2> rare = {15, 5000};  // rt_sigreturn, and one without a name
      cpu.call = below(2000) == 0 ? rare[below(rare.size())] : usual[below(usual.size())];
      const auto size = static_cast<Word>(below(5000));
      recording_.hit(enter_, where, words({*cpu.call, size % 7, 0x7000, size, 0, 0, 0}));
    }
  }

  bool is_hectic() const { return now_ / 10'000'000 % 4 == 0; }

  void upset(Cpu& cpu, Where where) {
    switch (below(4)) {
      case 0:
        where.tid = cpus_[below(cpus_.size())].tid;
        recording_.comm(where, fmt::format("worker-{}", below(4)));
        break;
      case 1:
        recording_.fork(where, pid, waiting_.emplace_back(next_tid_++));
        recording_.exit(where);
        cpu.tid = waiting_.front();
        waiting_.erase(waiting_.begin());
        now_ += 1000;
        break;
      case 2:
        where.time -= std::min<Time>(50'000'000, now_ - start);
        recording_.hit(exit_, where, words({3, 0}));
        break;
      default:
        recording_.sample(clock_, where);
    }
  }

  void end_round() {
    for (Cpu& cpu : cpus_) {
      recording_.data += std::exchange(cpu.buffer, {});
    }
    recording_.end_round();
  }

  static constexpr Time start = 1'000'000'000;

  std::mt19937_64 random_;
  Recording recording_;
  Recording::EventId enter_ = recording_.add_sys_enter();
  Recording::EventId exit_ = recording_.add_sys_exit();
  Recording::EventId clock_ = recording_.add_cpu_clock();
  Time now_ = start;
  std::int32_t next_tid_ = pid;
  std::array<Cpu, 3> cpus_;
  std::vector<std::int32_t> waiting_;
};

}  // namespace

std::string record_busy_machine(std::uint64_t seed, std::size_t calls) {
  return BusyMachine(seed).run(calls);
}

}  // namespace dtq::test
