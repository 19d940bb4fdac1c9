// `dtq check`, from its scripts to its verdict.
#pragma once

#include <functional>

#include "driver/check/tolerances.h"
#include "driver/check/verdict.h"
#include "driver/formats/result_writer.h"

namespace dtq::check {

struct Terms : CheckTerms {
  // Throws UsageError.
  explicit Terms(const CheckTerms& given);

  Allowances allowances;
  Tolerances margins;
};

// How a run reaches the user while it goes on.
struct Channels {
  StopRequest& stop;
  Messenger messenger;
  OutputFile& output;
  ResultFormat format = ResultFormat::text;
  // As for Trace::watch.
  std::function<void(std::uint64_t)> on_progress = {};
};

using ScriptReader = std::function<CompileRequest()>;

// An Error becomes a finding too, so that no report of an earlier run is left standing.
Verdict run_check(const EventOrigin& origin, const ScriptReader& read_scripts, const Terms& terms,
                  const Channels& channels);

}  // namespace dtq::check
