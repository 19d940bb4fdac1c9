#include "runtime/sources/merged_source.h"

#include <algorithm>
#include <utility>

#include "runtime/abi/error.h"

namespace dtq {
namespace {

class MergedSource final : public Source {
 public:
  MergedSource(std::vector<std::unique_ptr<Source>> sources, TraceReport& report)
      : sources_(std::move(sources)), info_(sources_[0]->info()) {
    for (const std::unique_ptr<Source>& source : sources_) {
      const TraceInfo& other = source->info();
      if (other.has_timestamps != info_.has_timestamps) {
        throw Error("traces are merged by time, but only some of these have timestamps");
      }
      if (other.format != info_.format) {
        info_.format = "set of traces";
        report.add_notice(
            "traces of different formats are merged by their own clocks, which may differ");
      }
      if (other.wall_clock_offset != info_.wall_clock_offset) {
        info_.wall_clock_offset.reset();
      }
    }
  }

  const TraceInfo& info() const override { return info_; }
  std::string advice(std::string_view missing) const override {
    return sources_[0]->advice(missing);
  }

  void start(ProbeFilter& filter) override {
    for (const std::unique_ptr<Source>& source : sources_) {
      source->start(filter);
      streams_.push_back({source.get(), Batch(filter.plan())});
    }
  }

  bool read(Batch& batch) override {
    for (bool has_moved = false; !batch.is_full(); has_moved = true) {
      const auto stream = std::ranges::min_element(streams_, {}, &Stream::position);
      if (stream->has_ended()) {
        for (const Stream& ended : streams_) {
          batch.watermark = std::max(batch.watermark, ended.batch.watermark);
        }
        return false;
      }
      batch.watermark = std::max(batch.watermark, stream->position().second);
      if (stream->next < stream->batch.size()) {
        const std::uint32_t slot = stream->batch.rows()[stream->next].thread.slot;
        batch.append_copy(stream->batch, stream->next++,
                          (slot * streams_.size()) + (stream - streams_.begin()));
      } else if (has_moved && batch.origin) {
        break;  // the next read may wait on a pipe
      } else {
        refill(*stream, batch);
      }
    }
    return true;
  }

 private:
  struct Stream {
    Source* source;
    Batch batch;
    std::size_t next = 0;
    bool has_more = true;

    bool has_ended() const { return next == batch.size() && !has_more; }

    // Those that have not begun come first, and those that have ended last.
    std::pair<int, Time> position() const {
      const int stage = has_ended() ? 2 : (batch.origin ? 1 : 0);
      return {stage, next < batch.size() ? batch.rows()[next].time : batch.watermark};
    }
  };

  void refill(Stream& stream, Batch& merged) {
    stream.batch.clear();
    stream.next = 0;
    stream.has_more = stream.source->read(stream.batch);
    const auto has_begun = [](const Stream& other) { return other.position().first > 0; };
    if (merged.origin || !std::ranges::all_of(streams_, has_begun)) {
      return;
    }
    for (const Stream& other : streams_) {
      if (other.batch.origin) {
        merged.origin = std::min(*other.batch.origin, merged.origin.value_or(*other.batch.origin));
      }
    }
  }

  std::vector<std::unique_ptr<Source>> sources_;
  TraceInfo info_;
  std::vector<Stream> streams_;
};

}  // namespace

std::unique_ptr<Source> merge_sources(std::vector<std::unique_ptr<Source>> sources,
                                      TraceReport& report) {
  return sources.size() == 1 ? std::move(sources[0])
                             : std::make_unique<MergedSource>(std::move(sources), report);
}

}  // namespace dtq
