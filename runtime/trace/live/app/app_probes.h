// app:PROVIDER::NAME, the probes that programs place with <dtq/probe.h>.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/trace/live/app/argument_writer.h"
#include "runtime/trace/live/app/site_list.h"
#include "runtime/trace/live/backend.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/providers/provider.h"

namespace dtq::live {

class AppProbes {
 public:
  using Handler = std::function<void(const app::Firing&, const Moment&, Batch&)>;

  // `context` is what every live probe has.
  AppProbes(const SourceContext& source, Signature context, const Target& target);

  // As in Discovery.
  void configure(const Options& options) { allows_unmatched_ = options.allow_unmatched_probes; }
  bool discover(const ProbeName& pattern);
  void discover_field(std::string_view path);

  // Offers the probes of a file that the target is going to load.
  void add_file(const std::string& path);
  // Before start(): switches on the probes of an internal provider that `name` matches, and hands
  // their events to `fire`.
  void divert(const std::string& provider, const std::string& name, Handler fire);

  void start(ProbeFilter& filter);
  // For a Collector. Empty if the run has no use for one.
  app::SiteList& sites() { return sites_; }
  // Whether a run can go on if they cannot be had, as one that records whatever there is.
  bool are_optional() const { return static_cast<bool>(writer_->filter().plan().open_column); }
  // Whether the target's files have any.
  bool are_expected() const { return !offered_.empty(); }

  void fire(const Event& event, const Moment& moment, Batch& batch);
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

  struct Diversion {
    ProbeName pattern;
    Handler fire;
  };

  // What is done with the events of one site.
  struct Route {
    const Handler* diversion = nullptr;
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
  Route route_for(const app::Description& description);

  Catalogue* catalogue_;
  TraceReport* report_;
  ReadOptions options_;
  Signature context_;
  Target target_;
  bool allows_unmatched_ = false;
  bool has_offered_expected_ = false;
  // By the probe's text.
  std::map<std::string, Offer> offers_;
  std::vector<app::Description> offered_;
  std::vector<ProbeName> patterns_;
  std::vector<Awaited> awaited_;
  std::vector<Diversion> diversions_;

  std::optional<RowWriter> writer_;
  std::vector<Column> stacks_;
  app::SiteList sites_;
  std::vector<Route> routes_;
};

}  // namespace dtq::live
