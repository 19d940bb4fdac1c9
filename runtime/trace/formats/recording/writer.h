#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "runtime/base/output/output_file.h"
#include "runtime/trace/formats/recording/chunk_builder.h"
#include "runtime/trace/formats/recording/facts.h"
#include "runtime/trace/formats/recording/probe_table.h"
#include "runtime/trace/formats/recording/stored_symbols.h"

namespace dtq::recording {

// What is written at one time: a chunk, after all that a reader needs to know for it.
struct Instalment {
  ProbeTable probes;
  std::vector<SymbolEntry> symbols;
  // Encoded, or empty if there is no news.
  std::string report;
  ChunkBuilder chunk;
};

// Encodes and writes on a thread of its own. That keeps the work from the thread that must keep up
// with the kernel, and gets events into the file while that thread waits for more.
class Writer {
 public:
  // Writes the start of the file. Throws Error or OutputClosed, as release() and finish() do.
  Writer(OutputFile file, int compression, const Facts& facts, const ProbeTable& probes);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  // Without finish(), writes what it has but no end, so a reader knows that some is missing.
  ~Writer();

  // The instalment to add to, which is the caller's alone until release().
  Instalment& hold();
  void release();
  void finish();

 private:
  using Clock = std::chrono::steady_clock;

  bool is_due() const;
  void hand_over();
  void close();
  void work();
  void put_probes(const ProbeTable& probes);
  void write(const Instalment& instalment);

  // The thread's own, while it runs.
  OutputFile file_;
  BlockPacker packer_;
  bool has_doubles_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::unique_ptr<Instalment> growing_ = std::make_unique<Instalment>();
  std::unique_ptr<Instalment> ready_;
  Clock::time_point last_handed_over_ = Clock::now();
  bool is_held_ = false;
  bool is_closing_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace dtq::recording
