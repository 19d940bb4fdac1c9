// app:PROVIDER::NAME, the probes that programs place with <dtq/probe.h>.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/options.h"
#include "runtime/abi/probe.h"
#include "runtime/trace/live/app/argument_writer.h"
#include "runtime/trace/live/app/description.h"
#include "runtime/trace/live/app/site_list.h"
#include "runtime/trace/live/backend.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/read_options.h"
#include "runtime/trace/providers/row_writer.h"

namespace dtq::live {

class AppProbes {
 public:
  using Handler = std::function<void(const app::Firing&, const Moment&)>;

  AppProbes(RowWriter& rows, const Target& target, const Options& options);

  // As in Discovery.
  bool discover(const ProbeName& pattern);
  void discover_field(std::string_view path);

  // Before start(): switches on the one internal probe, that of the preloaded libraries, and hands
  // its events to `fire`.
  void divert(Handler fire);

  void start();
  // For a Collector. Empty if the run has no use for one.
  app::SiteList& sites() { return sites_; }
  // Whether a run can go on if they cannot be had, as one that records whatever there is.
  bool are_optional() const { return static_cast<bool>(rows_->filter().plan().open_column); }
  // Whether the target's files have any.
  bool are_expected() const { return !offered_.empty(); }

  void fire(const Event& event, const Moment& moment);
  // Adds the probes that were reached and did not fire, and tells of those that never appeared.
  void finish();

 private:
  struct Offer {
    ProbeId probe;
    Signature* signature;
  };

  // A description that no known probe matches, and the signature that stands in for its probes.
  struct Awaited {
    ProbeName pattern;
    Signature* signature;
  };

  // What is done with the events of one site.
  struct Route {
    // Nothing for an internal one.
    std::optional<ProbeId> probe = {};
    std::vector<app::ArgumentWriter> arguments = {};
  };

  void offer_expected();
  const Offer& offer_probe(const ProbeName& name);
  const Offer& offer(const app::Description& description);
  Field field_for(const app::Argument& argument, ProbeId probe) const;
  Column wanted_column(const Field& field, ProbeId probe) const;
  bool is_offered(const ProbeName& pattern) const;
  void await(const ProbeName& pattern);
  FieldType expected_type(const std::string& name) const;
  void add_routes();

  RowWriter* rows_;
  ReadOptions options_;
  Signature context_;
  Target target_;
  bool allows_unmatched_;
  bool has_offered_expected_ = false;
  // By the probe's text.
  std::map<std::string, Offer> offers_;
  std::vector<app::Description> offered_;
  std::vector<ProbeName> patterns_;
  std::vector<Awaited> awaited_;
  Handler diversion_;

  std::vector<Column> stacks_;
  app::SiteList sites_;
  std::vector<Route> routes_;
};

}  // namespace dtq::live
