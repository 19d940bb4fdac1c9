#include "runtime/trace/formats/kernel/kernel_source.h"

#include <algorithm>
#include <array>
#include <chrono>

#include "runtime/base/input/patience.h"
#include "runtime/base/threads/job_count.h"
#include "runtime/trace/formats/kernel/router.h"
#include "runtime/trace/model/read_options.h"

namespace dtq::kernel {
namespace {

using namespace std::chrono_literals;

// A pipe that keeps its reader waiting for this long in all is written as things happen.
constexpr auto first_patience = 1s;
// From then on its events fire in turns of about this length.
constexpr auto later_patience = 100ms;
constexpr auto silence = 30ms;
// While a pipe is busy, so many of its last events wait for a stack that may follow.
constexpr std::size_t unsettled_events = 16;

// Whether the pattern could match a probe that a later event brings.
bool is_worth_awaiting(const ProbeName& pattern) {
  constexpr std::array<std::string_view, 11> providers = {
      "", "event", "sdt", "syscall", "proc", "sched", "profile", "io", "intr", "lockstat", "span"};
  return std::ranges::count(providers, pattern.provider) != 0 && !pattern.name.starts_with("tick-");
}

class KernelSource : public Source {
 public:
  KernelSource(std::string input, const TraceType& type, std::unique_ptr<Reader> reader,
               const SourceContext& context);

  const TraceInfo& info() const override { return info_; }
  std::string advice(std::string_view missing) const override;
  void configure(const Options& options) override;
  bool discover(const ProbeName& pattern) override;
  void discover_field(std::string_view path) override;
  void start(ProbeFilter& filter) override;
  bool read(Batch& batch) override;
  Symbol find_symbol(const Row& row, AddressSpace space, std::uint64_t address) override {
    return router_->find_symbol(row, space, address);
  }

 private:
  void survey();
  void read_turn(std::chrono::nanoseconds allowance);
  void read_some();
  template <typename Condition>
  void read_until(Condition condition);

  TraceType type_;
  SourceContext context_;
  std::string machine_;
  std::size_t memory_limit_;
  std::unique_ptr<Reader> reader_;
  EventStore store_;
  std::optional<Router> router_;
  TraceInfo info_;
  bool has_ended_ = false;
  // The reader's next read may wait.
  bool is_pending_ = false;
  // All that the store had has been fired.
  bool is_drained_ = false;
};

KernelSource::KernelSource(std::string input, const TraceType& type, std::unique_ptr<Reader> reader,
                           const SourceContext& context)
    : type_(type),
      context_(context),
      machine_(or_defaults(context.read_options).machine),
      memory_limit_(or_defaults(context.read_options).sort_memory),
      reader_(std::move(reader)),
      store_(std::move(input), memory_limit_, context.report) {
  // The first event settles the facts below. The rest can wait until the script has been parsed.
  while (!has_ended_ && store_.event_count() == 0) {
    read_some();
    if (is_pending_ && !reader_->stream()->wait(silence)) {
      reader_->rest(store_);
    }
  }
  const TraceFacts& facts = store_.facts();
  info_ = {.format = std::string(type.name),
           .has_timestamps = facts.has_timestamps,
           .wall_clock_offset = facts.wall_clock_offset,
           .architecture = facts.machine};
}

std::string KernelSource::advice(std::string_view missing) const {
  for (const auto& [subject, advice] : type_.advice) {
    if (subject == missing) {
      return std::string(advice);
    }
  }
  return {};
}

void KernelSource::read_some() {
  const ReadStatus status = reader_->read(store_);
  is_pending_ = status == ReadStatus::pending;
  if (!machine_.empty()) {
    store_.facts().machine = machine_;
  }
  if (status == ReadStatus::ended) {
    has_ended_ = true;
    store_.settle(0);
  }
}

// Reads all of a file, or what a pipe gives before it has taken too much time or memory.
void KernelSource::read_turn(std::chrono::nanoseconds allowance) {
  const Input* stream = reader_->stream();
  const std::uint64_t limit = store_.settled_bytes() + memory_limit_;
  Patience patience(allowance);
  while (!has_ended_ && (stream == nullptr || store_.settled_bytes() <= limit)) {
    if (is_pending_ && !patience.wait(*stream)) {
      const bool is_silent = !stream->wait(silence);
      if (is_silent) {
        reader_->rest(store_);
      }
      store_.settle(is_silent ? 0 : unsettled_events);
      return;
    }
    read_some();
  }
}

void KernelSource::configure(const Options& options) {
  if (!router_ && job_count(options.jobs) > 1) {
    reader_->share_work(job_count(options.jobs));
    store_.write_in_background();
  }
  survey();
}

void KernelSource::survey() {
  if (!router_) {
    read_turn(first_patience);
    router_.emplace(store_, context_);
  }
}

// A clause cannot be compiled before the fields of its probes are known, so the start of the run
// waits for them. What comes down the pipe meanwhile is kept.
template <typename Condition>
void KernelSource::read_until(Condition condition) {
  survey();
  while (!has_ended_ && !condition()) {
    read_turn(later_patience);
    router_->refresh();
  }
}

bool KernelSource::discover(const ProbeName& pattern) {
  const Enabling enabling = {.pattern = pattern};
  read_until([&] {
    return !is_worth_awaiting(pattern) || router_->may_yet_offer(pattern) ||
           !enabling.matches_in(context_.catalogue).empty();
  });
  return router_->may_yet_offer(pattern);
}

void KernelSource::discover_field(std::string_view path) {
  constexpr std::string_view prefix = "args->";
  read_until([&] {
    return !path.starts_with(prefix) || std::ranges::any_of(store_.kinds(), [&](const Kind& kind) {
      const std::string name(path.substr(prefix.size()));
      return kind.format.find(name) != nullptr || kind.format.find(name + "[0]") != nullptr;
    });
  });
}

void KernelSource::start(ProbeFilter& filter) {
  survey();
  router_->start(filter);
}

bool KernelSource::read(Batch& batch) {
  if (is_drained_) {
    read_turn(later_patience);
    router_->refresh();
  }
  const bool is_first = !batch.origin;
  router_->begin_batch();
  is_drained_ = false;
  while (!batch.is_full() && !is_drained_) {
    const std::optional<EventStore::Stored> stored = store_.take();
    is_drained_ = !stored;
    if (stored) {
      batch.origin = batch.origin.value_or(stored->event.time);
      batch.watermark = stored->event.time;
      router_->fire(*stored, batch);
    }
  }
  const bool is_last = is_drained_ && has_ended_;
  // A script may exit long before the end.
  if (is_last || (is_first && batch.origin)) {
    router_->note_caveats();
  }
  if (is_last) {
    router_->note_unpaired_spans();
  }
  return !is_last;
}

}  // namespace

std::unique_ptr<Source> open_source(std::string input, const TraceType& type,
                                    std::unique_ptr<Reader> reader, const SourceContext& context) {
  return std::make_unique<KernelSource>(std::move(input), type, std::move(reader), context);
}

}  // namespace dtq::kernel
