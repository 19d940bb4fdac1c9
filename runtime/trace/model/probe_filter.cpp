#include "runtime/trace/model/probe_filter.h"

namespace dtq {

void ProbeFilter::catch_up() {
  for (; known_ < catalogue_->size(); ++known_) {
    Wanted& wanted = probes_.emplace_back();
    for (const Enabling& enabling : plan_->enablings) {
      if (enabling.matches((*catalogue_)[known_])) {
        wanted.is_enabled = true;
        wanted.columns |= enabling.columns;
        wanted.numeric_columns |= enabling.numeric_columns;
        wanted.memory = wanted.memory || enabling.memory;
        wanted.is_followed = wanted.is_followed || enabling.is_library;
      }
    }
  }
}

}  // namespace dtq
