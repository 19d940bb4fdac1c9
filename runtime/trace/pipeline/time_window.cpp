#include "runtime/trace/pipeline/time_window.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <unordered_map>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/output/time_text.h"
#include "runtime/trace/formats/logs/dates.h"

namespace dtq {
namespace {

constexpr Time never = std::numeric_limits<Time>::max();

Time resolve(const TimeBound& bound, Time origin) {
  return bound.is_absolute ? bound.time : origin + std::min(bound.time, never - origin);
}

[[noreturn]] void refuse(const Source& source, std::string_view need, std::string_view missing) {
  const std::string advice = source.advice(missing);
  throw Error(fmt::format("{}, which this {} does not hold{}{}", need, source.info().format,
                          advice.empty() ? "" : "; ", advice));
}

std::int64_t read_date(const std::string& text, const ReadOptions& options) {
  const std::optional<logs::Date> date =
      logs::parse_date(text, options.date_order, options.time_zone, options.year.value_or(0));
  if (date && date->form == logs::Date::Form::whole) {
    return date->nanoseconds;
  }
  std::string_view fix = "write it as in 2026-03-14T23:58:00Z";
  if (date && date->form == logs::Date::Form::needs_order) {
    fix = "give `--date-order dmy` or `--date-order mdy`";
  } else if (date && date->form == logs::Date::Form::needs_zone) {
    fix = "give its zone with --time-zone, or as an offset such as +01:00";
  }
  throw Error(fmt::format("dtq cannot tell which time `{}` is; {}", text, fix));
}

// Puts a date on the trace's own clock.
void resolve_date(std::optional<TimeBound>& bound, const Source& source,
                  const ReadOptions& options) {
  if (!bound || bound->date.empty()) {
    return;
  }
  const std::int64_t date = read_date(bound->date, options);
  const std::optional<std::int64_t> offset = source.info().wall_clock_offset;
  if (!offset) {
    refuse(source, "a date in --from or --to needs the events' dates", "walltimestamp");
  }
  bound->time = date > *offset ? static_cast<Time>(date) - static_cast<Time>(*offset) : 0;
  bound->is_absolute = true;
}

class WindowedSource final : public Source {
 public:
  WindowedSource(std::unique_ptr<Source> source, TimeWindow window, const SourceContext& context)
      : source_(std::move(source)), window_(std::move(window)), context_(context) {}

  const TraceInfo& info() const override { return source_->info(); }
  std::string advice(std::string_view missing) const override { return source_->advice(missing); }
  void configure(const Options& options) override { source_->configure(options); }
  bool discover(const ProbeName& pattern) override { return source_->discover(pattern); }
  void discover_field(std::string_view path) override { source_->discover_field(path); }

  Symbol find_symbol(const Row& row, AddressSpace space, std::uint64_t address) override {
    return source_->find_symbol(row, space, address);
  }

  void start(ProbeFilter& filter) override {
    filter_ = &filter;
    whole_.emplace(filter.plan());
    source_->start(filter);
  }

  bool read(Batch& batch) override {
    whole_->clear();
    const bool has_more = source_->read(*whole_);
    if (!whole_->origin) {
      return has_more;
    }
    if (!batch.origin) {
      place_window(*whole_->origin);
    }
    copy_rows(batch);
    batch.origin = from_;
    batch.watermark = std::min(whole_->watermark, to_);
    if (has_more && whole_->watermark < to_) {
      return true;
    }
    tell_if_outside();
    return false;
  }

 private:
  void place_window(Time origin) {
    from_ = std::max(origin, window_.from ? resolve(*window_.from, origin) : 0);
    to_ = window_.to ? resolve(*window_.to, origin) : never;
    source_->skip_until(from_);
  }

  void copy_rows(Batch& batch) {
    const std::span<const Row> rows = whole_->rows();
    for (std::size_t i = 0; i < rows.size() && rows[i].time < to_; ++i) {
      const Row& row = rows[i];
      if (row.time >= from_ || row.probe == thread_gone_probe) {
        batch.append_copy(*whole_, i, row.probe, row.time, row.thread);
      } else if ((*filter_)[row.probe].is_followed) {
        batch.append_copy(*whole_, i, early_twin(row.probe), row.time, row.thread);
      }
    }
  }

  ProbeId early_twin(ProbeId probe) {
    const auto [twin, is_new] = twins_.try_emplace(probe);
    if (is_new) {
      Probe copy = context_.catalogue[probe];
      copy.audience = Audience::libraries;
      twin->second = context_.catalogue.add(std::move(copy));
    }
    return twin->second;
  }

  void tell_if_outside() {
    if (to_ <= from_) {
      context_.report.add_notice(Notice::remark(
          "window-reversed", "the time window is empty: it ends at @{} and begins at @{}",
          seconds_text(to_), seconds_text(from_)));
    } else if (whole_->watermark < from_ && !context_.stop.is_raised()) {
      context_.report.add_notice(Notice::remark(
          "window-past-end", "the time window is empty: the trace ends after {} s, at @{}",
          seconds_text(whole_->watermark - std::min(whole_->watermark, *whole_->origin)),
          seconds_text(whole_->watermark)));
    }
  }

  std::unique_ptr<Source> source_;
  TimeWindow window_;
  SourceContext context_;
  ProbeFilter* filter_ = nullptr;
  std::optional<Batch> whole_;
  Time from_ = 0;
  Time to_ = never;
  std::unordered_map<ProbeId, ProbeId> twins_;
};

}  // namespace

std::unique_ptr<Source> limit_to_window(std::unique_ptr<Source> source, const TimeWindow& window,
                                        const SourceContext& context) {
  if (!window.from && !window.to) {
    return source;
  }
  if (!source->info().has_timestamps) {
    refuse(*source, "--from and --to need timestamps", "timestamp");
  }
  const ReadOptions options = or_defaults(context.read_options);
  auto [from, to] = window;
  resolve_date(from, *source, options);
  resolve_date(to, *source, options);
  if (from && to && !from->date.empty() && !to->date.empty() &&
      read_date(to->date, options) <= read_date(from->date, options)) {
    throw Error("--to must be later than --from");
  }
  return std::make_unique<WindowedSource>(std::move(source), TimeWindow{from, to}, context);
}

}  // namespace dtq
