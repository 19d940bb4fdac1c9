// What lies behind <dtq/dtq.h>. The command line reaches in here for all that the library does not
// offer, such as listing probes.
#pragma once

#include <dtq/dtq.h>

#include <memory>
#include <optional>

#include "driver/library/pushed_source.h"
#include "driver/session/session.h"

namespace dtq {

struct Events::Origin {
  EventOrigin events = {};
  std::optional<std::vector<PushedProbe>> pushed = {};
};

struct Query::State {
  State(const Events& events, Reporting given);

  // The first call opens the events.
  Session& session();
  Result run();
  Messenger messenger() const;
  CompileRequest request_for(const std::vector<Script>& scripts) const;

  EventOrigin origin;
  std::optional<RecordingOptions> recording;
  Reporting reporting;
  // For messages about `reporting.descriptor`.
  std::string output_name = "the output";
  StopRequest stop;
  std::optional<Session> opened;
  bool has_run = false;
  // Last, since its thread uses all the rest.
  std::unique_ptr<PushedEvents> pushed;
};

}  // namespace dtq
