#include "runtime/sources/merged_source.h"

#include <algorithm>
#include <utility>

#include "runtime/abi/error.h"

namespace dtq {
namespace {

void require_comparable_clocks(const TraceInfo& first, const TraceInfo& other) {
  if (other.has_timestamps != first.has_timestamps) {
    throw Error("traces are merged by time, but only some of these have timestamps");
  }
  const bool has_calendar = first.wall_clock_offset.has_value();
  if (first.has_timestamps && (other.wall_clock_offset.has_value() != has_calendar ||
                               (!has_calendar && other.format != first.format))) {
    throw Error(
        "traces are merged by time, but these have different clocks; tie each to the calendar with "
        "`strace -ttt` or `perf record -k monotonic`");
  }
}

class MergedSource final : public Source {
 public:
  explicit MergedSource(std::vector<std::unique_ptr<Source>> sources)
      : sources_(std::move(sources)), info_(sources_[0]->info()) {
    for (const std::unique_ptr<Source>& source : sources_) {
      require_comparable_clocks(sources_[0]->info(), source->info());
      if (source->info().format != info_.format) {
        info_.format = "set of traces";
      }
      if (source->info().wall_clock_offset != info_.wall_clock_offset) {
        info_.wall_clock_offset = 0;  // the calendar is the one clock that they share
      }
    }
  }

  const TraceInfo& info() const override { return info_; }
  std::string advice(std::string_view missing) const override {
    return sources_[0]->advice(missing);
  }

  void configure(const Options& options) override {
    for (const std::unique_ptr<Source>& source : sources_) {
      source->configure(options);
    }
  }

  bool discover(const ProbeName& pattern) override {
    bool may_appear = false;
    for (const std::unique_ptr<Source>& source : sources_) {
      may_appear |= source->discover(pattern);
    }
    return may_appear;
  }

  void discover_field(std::string_view path) override {
    for (const std::unique_ptr<Source>& source : sources_) {
      source->discover_field(path);
    }
  }

  Symbol find_symbol(const Row& row, AddressSpace space, std::uint64_t address) override {
    const Stream& stream = streams_[row.thread.slot % streams_.size()];
    Row original = row;
    original.time -= stream.shift;
    original.thread.slot /= streams_.size();
    return stream.source->find_symbol(original, space, address);
  }

  void start(ProbeFilter& filter) override {
    for (const std::unique_ptr<Source>& source : sources_) {
      source->start(filter);
      const std::int64_t shift =
          source->info().wall_clock_offset.value_or(0) - info_.wall_clock_offset.value_or(0);
      streams_.push_back({source.get(), Batch(filter.plan()), static_cast<Time>(shift)});
    }
  }

  bool read(Batch& batch) override {
    for (bool has_moved = false; !batch.is_full(); has_moved = true) {
      const auto stream = std::ranges::min_element(streams_, {}, &Stream::position);
      if (stream->has_ended()) {
        for (const Stream& ended : streams_) {
          batch.watermark =
              std::max(batch.watermark, ended.batch.origin ? ended.position().second : 0);
        }
        return false;
      }
      const Time time = stream->position().second;
      batch.watermark = std::max(batch.watermark, time);
      if (stream->next < stream->batch.size()) {
        const std::uint32_t slot = stream->batch.rows()[stream->next].thread.slot;
        batch.append_copy(stream->batch, stream->next++, time,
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
    // From the trace's own clock to the common one.
    Time shift;
    std::size_t next = 0;
    bool has_more = true;

    bool has_ended() const { return next == batch.size() && !has_more; }

    // Those that have not begun come first, and those that have ended last.
    std::pair<int, Time> position() const {
      const int stage = has_ended() ? 2 : (batch.origin ? 1 : 0);
      return {stage, stage == 0 ? 0
                                : shift + (next < batch.size() ? batch.rows()[next].time
                                                               : batch.watermark)};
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
        const Time origin = *other.batch.origin + other.shift;
        merged.origin = std::min(origin, merged.origin.value_or(origin));
      }
    }
  }

  std::vector<std::unique_ptr<Source>> sources_;
  TraceInfo info_;
  std::vector<Stream> streams_;
};

}  // namespace

std::unique_ptr<Source> merge_sources(std::vector<std::unique_ptr<Source>> sources) {
  return sources.size() == 1 ? std::move(sources[0])
                             : std::make_unique<MergedSource>(std::move(sources));
}

}  // namespace dtq
