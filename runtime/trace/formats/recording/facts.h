// The `facts` section: what holds for a recording as a whole.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/catalogue.h"
#include "runtime/trace/formats/recording/recorder.h"

namespace dtq::recording {

struct Facts {
  TraceInfo info = {};
  // The probes that were asked for. Empty if all of the source's were.
  std::vector<ProbeName> descriptions = {};
  // Whether probes may first be described after some events.
  bool may_grow = false;
  // Whether its stacks and symbols were made with `-x lines`.
  bool has_lines = false;
  RecordingAdvice advice = {};
};

std::string encode(const Facts& facts);
// Throws Malformed.
Facts decode_facts(std::string_view head);

}  // namespace dtq::recording
