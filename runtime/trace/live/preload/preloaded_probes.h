// plockstat, libc and mpi: the probes of the libraries in runtime/inprocess/interpose/, which the
// command of `-c` is made to load.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/probe.h"
#include "runtime/base/word.h"
#include "runtime/trace/live/app/app_probes.h"
#include "runtime/trace/live/app/argument_writer.h"
#include "runtime/trace/live/backend.h"
#include "runtime/trace/live/preload/blind_spots.h"
#include "runtime/trace/live/preload/libraries.h"
#include "runtime/trace/live/request.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/providers/row_writer.h"
#include "runtime/trace/symbols/symbolizer.h"

namespace dtq::live {

class PreloadedProbes {
 public:
  PreloadedProbes(RowWriter& rows, const Target& target, symbols::Symbolizer& symbolizer)
      : rows_(&rows),
        target_(target),
        symbolizer_(&symbolizer),
        blind_spots_(rows.source().report) {}

  // These probes change the program, so a description must name their provider to get them.
  void discover(const ProbeName& pattern);
  // Why there is no such provider, if it is one of these and that is known.
  std::optional<std::string> advice(std::string_view provider) const;

  // Comes before the others' start(), since it may ask for mappings.
  void start(AppProbes& transport, Request& request);
  // Hears of each event that is about a task.
  void follow(const Event& event);
  // For a script that makes do without a provider that it names.
  void tell_of_obstacles() const;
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
  void fire(const app::Firing& firing, const Moment& moment);
  void set_words(const interpose::Record& record, const Offered& offered) const;
  void set_path(std::string_view text, Word address, bool wants_memory) const;
  std::string_view stack_of(const preload::WrappedFunction& function, std::string_view text,
                            const Moment& moment);
  std::string_view name_of_lock(Word lock, const Moment& moment);

  RowWriter* rows_;
  Target target_;
  symbols::Symbolizer* symbolizer_;
  preload::BlindSpots blind_spots_;
  std::set<preload::Library> sought_;
  std::vector<std::string> obstacles_;
  boost::unordered_flat_map<Key, Offered> offered_;
  std::list<preload::LibraryFile> files_;

  const Column& errno_ = rows_->column("errno");
  const Column& caller_ = rows_->column("args->caller", FieldType::string);
  const Column& name_ = rows_->column("args->name", FieldType::string);
  const Column& path_ = rows_->column("args->path", FieldType::string);
  const Column& stack_ = rows_->column("ustack", FieldType::string);
  const Column& kernel_stack_ = rows_->column("stack", FieldType::string);
  // By pid and address.
  boost::unordered_flat_map<std::pair<std::int32_t, Word>, std::string> lock_names_;
  std::vector<std::uint64_t> addresses_;
  std::string stack_text_;
};

}  // namespace dtq::live
