// With BPF, a program runs in the interrupt of each sample, and writes any Python frames to a
// record of its own. Its words are the program counter and the time at which it was complete.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <string>

#include "runtime/trace/live/python/samples.h"

namespace dtq::live::python {

class KernelSamples final : public Samples {
 public:
  // `read_records` gives keep() those that have been written so far.
  KernelSamples(int program, std::function<void()> read_records)
      : program_(program), read_records_(std::move(read_records)) {}

  void keep(const EventHeader& header, std::span<const Word> words, std::span<const Part> parts);

  void watch(const SampledEvent& event) override;
  std::string take_frames(const EventHeader& sample, Word program_counter) override;

 private:
  int program_;
  std::function<void()> read_records_;
  Time last_reading_ = 0;
  // By CPU, oldest first. keep() may be called on any thread.
  std::mutex mutex_;
  std::map<int, std::deque<std::string>> records_;
};

}  // namespace dtq::live::python
