#include "runtime/trace/pipeline/reader_source.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/abi/batch.h"
#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/options.h"
#include "runtime/abi/probe.h"
#include "runtime/abi/symbol.h"
#include "runtime/base/input/input.h"
#include "runtime/base/input/patience.h"
#include "runtime/base/output/whole_file.h"
#include "runtime/base/threads/job_count.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_block.h"
#include "runtime/trace/model/probe_filter.h"
#include "runtime/trace/model/read_options.h"
#include "runtime/trace/model/trace_report.h"
#include "runtime/trace/pipeline/block_feed.h"
#include "runtime/trace/pipeline/pipeline.h"
#include "runtime/trace/providers/router.h"

namespace dtq {
namespace {

using namespace std::chrono_literals;

// Whether the pattern could match a probe that a later event of a kernel trace brings.
bool is_worth_awaiting(const ProbeName& pattern) {
  constexpr auto providers = std::to_array<std::string_view>(
      {"", "event", "sdt", "syscall", "proc", "sched", "profile", "cpc", "vminfo", "sysinfo", "io",
       "intr", "lockstat", "tcp", "span"});
  return std::ranges::count(providers, pattern.provider) != 0 && !pattern.name.starts_with("tick-");
}

Contents& with_options(Contents& contents, const SourceContext& context) {
  if (const std::string machine = or_defaults(context.read_options).machine; !machine.empty()) {
    contents.info.architecture = machine;
    contents.is_architecture_given = true;
  }
  return contents;
}

class ReaderSource final : public Source {
 public:
  ReaderSource(std::unique_ptr<Reader> reader, const SourceContext& context)
      : reader_(std::move(reader)),
        contents_(with_options(reader_->contents, context)),
        catalogue_(context.catalogue),
        report_(context.report),
        pipeline_(contents_, context),
        patience_(contents_.patience) {
    // The first event settles the facts of info(). The rest can wait until the script is parsed.
    read_until([&] { return !contents_.types.empty() || pipeline_.sorter().held_bytes() > 0; });
  }

  const TraceInfo& info() const override { return contents_.info; }
  std::string advice(std::string_view missing) const override { return reader_->advice(missing); }

  void configure(const Options& options) override {
    jobs_ = job_count(options.jobs);
    look_ahead();
    reader_->configure(options);
  }

  // A clause cannot be compiled before the fields of its probes are known, so the start of the run
  // waits for them. The events that are read meanwhile are kept.
  bool discover(const ProbeName& pattern) override {
    const bool may_appear = reader_->discover(pattern);
    Router& router = pipeline_.router();
    look_ahead();
    // Whether switches give this probe may show long after the first of them.
    const ProbeName on_cpu = {"sched", "vmlinux", "", "on-cpu"};
    const ProbeName& awaited = !is_stream() && pattern_matches(pattern, on_cpu) ? on_cpu : pattern;
    // An empty description asks for all that there is.
    read_until([&] { return pattern != ProbeName() || is_stream(); });
    read_until([&] {
      return !is_worth_awaiting(pattern) || router.discover(pattern) ||
             (is_stream() && pattern.provider.ends_with("info")) ||
             !Enabling{awaited}.matches_in(catalogue_).empty();
    });
    return router.discover(pattern) || may_appear;
  }

  void discover_field(std::string_view path) override {
    reader_->discover_field(path);
    if (path == every_call) {
      return;
    }
    look_ahead();
    read_until([&] { return has_field(path); });
    pipeline_.router().refresh();
  }

  void start(ProbeFilter& filter) override {
    look_ahead();
    filter_ = &filter;
    pipeline_.start(filter);
    reader_->start(filter.plan());
    feed().share_work(jobs_);
  }

  bool read(Batch& batch) override;

  Symbol find_symbol(const Row& row, AddressSpace space, std::uint64_t address) override {
    return pipeline_.router().find_symbol(row, space, address);
  }

 private:
  BlockFeed& feed() { return feed_ ? *feed_ : feed_.emplace(reader_->decoder(), report_); }
  bool is_stream() { return reader_->stream() != nullptr; }

  bool has_field(std::string_view path) {
    const auto has_it = [&](const Signature& signature) {
      return signature.find(path) != nullptr ||
             signature.find(std::string(path) + "[0]") != nullptr;
    };
    if (path == "stack" || path == "ustack" || path == "vtimestamp") {
      return is_stream() || has_it(pipeline_.router().rows().context());
    }
    for (ProbeId probe = 0; probe < catalogue_.size(); ++probe) {
      if (has_it(*catalogue_[probe].signature)) {
        return true;
      }
    }
    return !path.starts_with("args->");
  }

  // Only a trace that is learnt from its events is read before the plan is known.
  template <typename Condition>
  void read_until(Condition condition) {
    while (contents_.is_learned && !has_ended_ && !condition()) {
      advance();
    }
  }

  // Fills the sorter's window, unless a pipe keeps dtq waiting for a second first.
  void look_ahead() {
    if (contents_.is_learned && !std::exchange(has_looked_ahead_, true)) {
      feed().share_work(jobs_);
      read_until(
          [&] { return pipeline_.sorter().is_overfull() || hurries_ * contents_.patience >= 1s; });
    }
  }

  void advance();

  std::unique_ptr<Reader> reader_;
  Contents& contents_;
  const Catalogue& catalogue_;
  TraceReport& report_;
  Pipeline pipeline_;
  EventBlock block_;
  std::size_t jobs_ = 1;
  ProbeFilter* filter_ = nullptr;

  Patience patience_;
  std::int64_t hurries_ = 0;
  // Whether nothing has come since the last of those, and whether all was let go then.
  bool is_silent_ = false;
  bool is_at_rest_ = false;
  // The next read may wait.
  bool is_pending_ = false;
  bool has_ended_ = false;
  bool has_looked_ahead_ = false;
  bool has_explained_ = false;
  // Last, since its threads use the others.
  std::optional<BlockFeed> feed_;
};

// Reads a block, or lets some events go that have waited too long for one.
void ReaderSource::advance() {
  const bool may_hurry = contents_.patience > 0s && (!is_at_rest_ || filter_ == nullptr);
  if (is_pending_ && may_hurry && !patience_.wait(*reader_->stream())) {
    block_.clear();
    reader_->decoder().rest(block_, is_silent_);
    pipeline_.add(block_);
    pipeline_.hurry(is_silent_);
    ++hurries_;
    is_at_rest_ = std::exchange(is_silent_, true);
    return;
  }
  // A pipe's blocks end wherever its writer paused, which must not show in the order of events.
  const ReadStatus status =
      feed().read(block_, is_stream() ? EventOrder::serial : pipeline_.order());
  is_pending_ = status == ReadStatus::pending;
  has_ended_ = status == ReadStatus::ended;
  is_silent_ = is_at_rest_ = false;
  pipeline_.add(block_);
  if (has_ended_) {
    pipeline_.end();
    if (const Input* input = reader_->decoder().input(); input != nullptr && input->damage()) {
      report_.add_loss(Loss::input_truncated, input->name(), "", *input->damage(), 0);
    }
  }
}

bool ReaderSource::read(Batch& batch) {
  // Even with no row to show for them, the caller hears of progress after so many.
  constexpr int most_blocks = 64;
  Router& router = pipeline_.router();
  const std::size_t rows = batch.size();
  const Time watermark = batch.watermark;
  for (int blocks = 0;; ++blocks) {
    pipeline_.release(batch, 0, [&](const Event& event, Time time) { router.fire(event, time); });
    const bool has_news = blocks > 0 || batch.size() > rows || batch.watermark > watermark;
    if (batch.is_full() || has_ended_ || (is_pending_ && has_news) || blocks == most_blocks) {
      break;
    }
    advance();
  }
  const bool is_last = has_ended_ && !batch.is_full();
  // A script may exit long before the end, and a pipe may never come to one.
  if (is_last || (batch.origin && !std::exchange(has_explained_, true))) {
    reader_->explain(*filter_, is_last);
    router.explain(is_last);
  }
  return !is_last;
}

}  // namespace

std::unique_ptr<Source> make_source(std::unique_ptr<Reader> reader, const SourceContext& context) {
  return std::make_unique<ReaderSource>(std::move(reader), context);
}

}  // namespace dtq
