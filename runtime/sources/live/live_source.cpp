#include "runtime/sources/live/live_source.h"

#include "runtime/abi/error.h"

namespace dtq {
namespace {

class LiveSource : public Source {
 public:
  const TraceInfo& info() const override { return info_; }
  std::string advice(std::string_view /*missing*/) const override { return ""; }
  void start(ProbeFilter& /*filter*/) override {}
  bool read(Batch& /*batch*/) override { return false; }

 private:
  TraceInfo info_ = {
      .format = "live trace", .has_timestamps = true, .wall_clock_offset = 0, .is_live = true};
};

}  // namespace

std::unique_ptr<Source> open_live(const LiveTarget& target, const SourceContext& /*context*/) {
  if (target.command || target.pid) {
    throw Error("there is no back end for live tracing");
  }
  return std::make_unique<LiveSource>();
}

}  // namespace dtq
