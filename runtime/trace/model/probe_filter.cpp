#include "runtime/trace/model/probe_filter.h"

#include <algorithm>

#include "runtime/trace/arch/call_arguments.h"

namespace dtq {

bool may_act(const Enabling& enabling, const Probe& probe) {
  return enabling.matches(probe) &&
         std::ranges::all_of(enabling.needed_arguments, [&](const std::string& name) {
           return probe.name.provider != "syscall" ||
                  find_named_argument(probe.name.function, name);
         });
}

ProbeFilter::Wanted ProbeFilter::wanted_of(const Probe& probe) const {
  Wanted wanted;
  if (plan_->leaves_out && plan_->leaves_out(probe.name)) {
    return wanted;
  }
  for (const Enabling& enabling : plan_->enablings) {
    if (may_act(enabling, probe)) {
      wanted.is_enabled = true;
      wanted.columns |= enabling.columns;
      wanted.numeric_columns |= enabling.numeric_columns;
      wanted.memory = wanted.memory || enabling.memory;
      wanted.is_followed = wanted.is_followed || enabling.is_library;
    }
  }
  return wanted;
}

void ProbeFilter::catch_up() {
  for (; known_ < catalogue_->size(); ++known_) {
    probes_.push_back(wanted_of((*catalogue_)[known_]));
  }
}

}  // namespace dtq
