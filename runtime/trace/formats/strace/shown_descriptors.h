#pragma once

#include <optional>
#include <string_view>

#include "runtime/trace/formats/strace/event_queue.h"
#include "runtime/trace/providers/provider.h"

namespace dtq::strace {

// snapshot:::descriptor — the path that `strace -y` shows for a descriptor. It fires before a
// call's entry for each that is an argument, and before the return for one that is the result.
class ShownDescriptors {
 public:
  explicit ShownDescriptors(Catalogue& catalogue) : catalogue_(&catalogue) {}

  // Most logs show none, so the probe is there only if one is seen or a script asks for it.
  void offer();
  void start(ProbeFilter& filter);
  bool is_wanted() const { return writer_.has_value(); }

  void entering(const Event& event, const Thread& thread, Batch& batch) const;
  void returning(const Event& event, const Thread& thread, Batch& batch) const;

 private:
  void fire(Word number, std::string_view shown, bool is_new, const Moment& moment,
            Batch& batch) const;

  Catalogue* catalogue_;
  std::optional<ProbeId> probe_;
  std::optional<RowWriter> writer_;
};

}  // namespace dtq::strace
