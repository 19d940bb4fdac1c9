// Probes in the kernel's code: fbt:MODULE:FUNCTION:entry|return.
//
// The members that an argument leads to are without end, so each becomes a field only once a script
// names it. The probe then copies it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "runtime/abi/discovery.h"
#include "runtime/abi/options.h"
#include "runtime/trace/live/captures.h"
#include "runtime/trace/live/fbt/function_list.h"
#include "runtime/trace/live/fbt/prototype.h"
#include "runtime/trace/live/request.h"
#include "runtime/trace/providers/row_writer.h"

namespace dtq::live {

class FunctionProbes {
 public:
  FunctionProbes(RowWriter& rows, const Options& options)
      : rows_(&rows), string_size_(options.copied_string_size()) {}

  // As in Discovery.
  void discover(const ProbeName& pattern);
  void discover_field(std::string_view path);

  void start(const Captures& captures, Request& request);
  void fire(const Event& event, const Moment& moment) const;

 private:
  // One side of all the functions that have one prototype.
  struct Side {
    fbt::Prototype prototype;
    Signature* signature = nullptr;
  };

  struct Offer {
    fbt::Function function;
    bool is_return;
    const Side* side;
  };

  struct Output {
    Column column;
    fbt::Datum datum;
  };

  // A probe that is enabled.
  struct Site {
    ProbeId probe;
    // Those argN that the function does not have.
    std::vector<Column> absent = {};
    std::vector<Output> in_words = {};
    // As `Capture::kernel_reads`.
    std::vector<Output> copied = {};
  };

  void offer(const fbt::Function& function, const ProbeName& name);
  void list_below(const std::string& path);
  Site plan_site(ProbeId probe, const Side& side) const;
  FunctionSite request_site(const Site& site, const Offer& offer, const Captures& captures) const;

  RowWriter* rows_;
  std::uint64_t string_size_;
  std::optional<fbt::FunctionList> functions_;
  std::map<std::tuple<const fbt::KernelTypes*, std::uint32_t, bool>, Side> sides_;
  std::map<ProbeId, Offer> offers_;
  std::vector<Site> sites_;
};

}  // namespace dtq::live
