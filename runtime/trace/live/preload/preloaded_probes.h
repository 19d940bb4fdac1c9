// plockstat, libc and mpi: the probes of the libraries in runtime/inprocess/interpose/, which the
// command of `-c` is made to load.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <list>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "runtime/trace/live/app/app_probes.h"
#include "runtime/trace/live/preload/blind_spots.h"
#include "runtime/trace/live/preload/library_file.h"
#include "runtime/trace/providers/provider.h"
#include "runtime/trace/symbols/symbolizer.h"

namespace dtq::live {

class PreloadedProbes {
 public:
  PreloadedProbes(Catalogue& catalogue, const Signature& context, const Target& target,
                  symbols::Symbolizer& symbolizer, TraceReport& report);

  // These probes change the program, so a description must name their provider to get them.
  void discover(const ProbeName& pattern);
  // Why there is no such provider, if it is one of these and that is known.
  std::optional<std::string> advice(std::string_view provider) const;

  // Comes before the others' start(), since it may ask for mappings.
  void start(ProbeFilter& filter, AppProbes& transport, Request& request);
  // Hears of each event that is about a task.
  void follow(const Event& event);
  void finish() { blind_spots_.finish(); }

 private:
  struct Offered {
    ProbeId probe;
    // Its words under their names, and under args[N].
    std::array<Column, interpose::record_words> named = {};
    std::optional<std::size_t> path_word = {};
  };

  using Key = std::pair<interpose::Function, interpose::Happening>;

  void offer(const preload::WrappedFunction& function);
  void plan(const Key& key, Offered& offered, interpose::Settings& settings);
  void preload(const interpose::Settings& settings);
  void fire(const app::Firing& firing, const Moment& moment, Batch& batch);
  void set_words(const interpose::Record& record, const Offered& offered, Batch& batch) const;
  void set_path(std::string_view text, Word address, bool wants_memory, Batch& batch) const;
  std::string_view stack_of(const preload::WrappedFunction& function, std::string_view text,
                            const Moment& moment);
  std::string_view name_of_lock(Word lock, const Moment& moment);

  Catalogue* catalogue_;
  const Signature* context_;
  Target target_;
  symbols::Symbolizer* symbolizer_;
  TraceReport* report_;
  preload::BlindSpots blind_spots_;
  std::set<preload::Library> sought_;
  boost::unordered_flat_map<Key, Offered> offered_;
  std::list<preload::LibraryFile> files_;

  std::optional<RowWriter> writer_;
  std::array<Column, interpose::call_arguments> arguments_;
  Column errno_;
  Column caller_;
  Column name_;
  Column path_;
  Column stack_;
  Column kernel_stack_;
  // By pid and address.
  boost::unordered_flat_map<std::pair<std::int32_t, Word>, std::string> lock_names_;
  std::vector<std::uint64_t> addresses_;
  std::string stack_text_;
};

}  // namespace dtq::live
