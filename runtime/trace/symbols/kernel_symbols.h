#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/trace/symbols/binary.h"

namespace dtq::symbols {

// The names in /proc/kallsyms, or in perf's copy of it. They are read when first asked for.
class KernelSymbols {
 public:
  struct Frame {
    // With its newline.
    std::string line;
    bool is_named;
    // It belongs to the code that carries an event from a tracepoint to a tracer.
    bool is_tracing;
  };

  KernelSymbols(Processes processes, TraceReport& report)
      : processes_(processes), report_(report) {}

  void set_kernel(const RecordedKernel& kernel) { recorded_ = kernel; }
  void map_module(const Mapping& mapping);
  void add_function(std::uint64_t start, std::uint64_t size, std::string_view name);

  Symbol symbol_at(std::uint64_t address, Position position);
  // The reference lasts until the next call.
  const Frame& frame_at(std::uint64_t address, Position position);

 private:
  // Its views are of `text_`.
  struct Entry {
    std::uint64_t address;
    std::string_view name;
    std::string_view module;
    bool is_local;
  };
  void load();
  bool is_running_kernel() const;
  void parse(std::string text);
  void relocate();
  const Entry* find(std::uint64_t address) const;

  Processes processes_;
  TraceReport& report_;
  RecordedKernel recorded_;
  bool is_loaded_ = false;
  std::string text_;
  std::vector<Entry> entries_;
  Extents modules_;
  Extents made_functions_;
  boost::unordered_flat_map<std::uint64_t, Frame> frames_;
};

}  // namespace dtq::symbols
