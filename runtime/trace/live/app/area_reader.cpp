#include "runtime/trace/live/app/area_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/input/cursor.h"
#include "runtime/trace/live/app/description.h"
#include "runtime/trace/live/perf/process_tree.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::live::app {
namespace {

constexpr std::string_view input_name = "app probes";

constexpr std::size_t word_bits = 64;

// A thread marks its block as busy with a plain store, which other CPUs see a moment later.
constexpr Time store_delay = 50'000;

// A thread that is stopped in the middle of a record holds back all other events for this long. If
// it goes on after that, its event is reported as late.
constexpr Time patience = 2'000'000'000;

}  // namespace

AreaReader::AreaReader(SharedArea area, bool is_all_traced, const Run& run)
    : area_(std::move(area)),
      is_all_traced_(is_all_traced),
      run_(run),
      progress_(area_.blocks().size()),
      pid_namespace_(pid_namespace_of(getpid())),
      earliest_possible_(shared(area_->texts_used) == 0 ? start_ : 0) {
  claim();
  if (const Time kept_since = shared(area_->kept_since); kept_since != 0) {
    wanted_since_ = std::min(kept_since, start_);
  } else {
    shared(area_->dropped) = 0;
  }
  // That makes room, if a dtq that was killed has left the area full.
  read_blocks();
  area_.set_rules(run_.sites.rules());
  review_gates(/*is_first=*/true);
}

void AreaReader::claim() {
  std::int32_t former = shared(area_->reader);
  if (area_.living_reader() || !shared(area_->reader).compare_exchange_strong(former, getpid())) {
    throw Error(fmt::format("its probes are being read by another dtq, process {}", former));
  }
  shared(area_->heartbeat) = start_;
}

AreaReader::~AreaReader() {
  shared(area_->root) = 0;
  area_.set_rules({});
  bool is_any_on = false;
  for (std::size_t entry = 0; entry < probe::entry_count; ++entry) {
    if (area_.gate(entry) == probe::gate_by_reader) {
      area_.set_gate(entry, probe::gate_off);
    }
    is_any_on |= area_.gate(entry) == probe::gate_by_user;
  }
  shared(area_->kept_since) = is_any_on ? now_ : 0;
  shared(area_->reader) = 0;
}

// After the first time, a probe that is wanted and off has been switched off on purpose.
void AreaReader::review_gates(bool is_first) {
  changes_seen_ = shared(area_->changes);
  for (const SharedArea::Entry& entry : area_.entries()) {
    if (!entry.is_probe) {
      site_of(entry.index);
      continue;
    }
    const bool is_wanted = run_.sites.wants(entry.description);
    const bool is_settled = shared(area_->is_settled[entry.index]) != 0;
    const probe::Gate gate = area_.gate(entry.index);
    if (gate == probe::gate_by_reader && !is_wanted) {
      area_.set_gate(entry.index, probe::gate_off);
    } else if (gate == probe::gate_off && is_wanted && is_first) {
      area_.set_gate(entry.index, probe::gate_by_reader);
    } else if (gate == probe::gate_off && is_wanted && is_settled) {
      run_.queue.report().add_notice(Notice::gap("probe-switched-off",
                                                 "`{}` was switched off during the run",
                                                 entry.description.probe().text()));
    }
  }
}

Time AreaReader::drain(Time now) {
  now_ = now;
  shared(area_->heartbeat) = now;
  if (shared(area_->changes) != changes_seen_) {
    review_gates(/*is_first=*/false);
  }
  const Time complete_until = read_blocks();
  tell_of_losses();
  return complete_until;
}

void AreaReader::tell_of_losses() {
  TraceReport& report = run_.queue.report();
  if (const std::uint64_t dropped = shared(area_->dropped).exchange(0); dropped > 0) {
    report.add_loss(Loss::events_lost, input_name, "",
                    "the program found no room for them (raise -b with -c, or name fewer probes)",
                    dropped);
  }
  if (shared(area_->refused_sites) != 0) {
    report.add_loss(Loss::events_lost, input_name, "",
                    "the program has more probes than its table holds", 0);
  }
}

// Null if there is no such site.
const AreaReader::Site* AreaReader::site_of(std::size_t entry) {
  if (entry < sites_.size() && sites_[entry]) [[likely]] {
    return &*sites_[entry];
  }
  const std::optional<SharedArea::Entry> found = area_.entry(entry);
  if (!found) {
    return nullptr;
  }
  const std::vector<Argument>& arguments = found->description.arguments;
  Site site = {std::nullopt, arguments.size(), 0};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    site.strings |= arguments[i].type == ValueType::string ? 1U << i : 0;
  }
  if (run_.sites.wants(found->description)) {
    site.number = run_.sites.number_of(found->description);
  }
  sites_.resize(std::max(sites_.size(), entry + 1));
  return &sites_[entry].emplace(site);
}

Time AreaReader::read_blocks() {
  Time complete_until = now_;
  for (std::size_t first = 0; first < progress_.size(); first += word_bits) {
    for (std::uint64_t taken = shared(area_->taken[first / word_bits]); taken != 0;
         taken &= taken - 1) {
      if (const std::size_t index = first + std::countr_zero(taken); index < progress_.size()) {
        complete_until = std::min(complete_until, read_block(index));
      }
    }
  }
  shared(area_->is_full) = 0;
  last_read_ = now_;
  return complete_until - std::min(complete_until, store_delay);
}

Time AreaReader::read_block(std::size_t index) {
  probe::Block& block = area_.blocks()[index];
  Progress& progress = progress_[index];
  progress.floor = progress.floor.value_or(last_read_);
  const std::uint64_t state = shared(block.state);
  const bool is_ready = (state & probe::block_is_ready) != 0;
  if (is_ready) {
    const bool has_ended = begin_block(block.owner);
    const std::uint64_t used = state & ~std::uint64_t{probe::block_flags};
    if (!progress.is_damaged && !read_records(block, used, progress)) {
      progress.is_damaged = true;
      run_.queue.report().add_loss(
          Loss::records_damaged, input_name, "",
          "the program has overwritten the memory of its probes, or has a clock of its own", 0);
    }
    if (has_ended || (state & probe::block_is_closed) != 0) {
      progress = {};
      shared(block.state) = 0;
      shared(area_->taken[index / word_bits]) &= ~(std::uint64_t{1} << (index % word_bits));
      return now_;
    }
  }

  if (is_ready && (state & probe::block_is_busy) == 0) {
    progress.floor = now_;
    progress.busy_since.reset();
    return now_;
  }
  progress.busy_since = progress.busy_since.value_or(now_);
  return now_ - *progress.busy_since < patience ? *progress.floor : now_;
}

// The records are copied first, so that they cannot change between being checked and being used.
bool AreaReader::read_records(const probe::Block& block, std::size_t used, Progress& progress) {
  if (used > sizeof block.records || used < progress.offset) {
    return false;
  }
  copy_.assign(reinterpret_cast<const char*>(block.records) + progress.offset,
               used - progress.offset);
  progress.offset = used;
  std::string_view rest = copy_;
  while (rest.size() >= sizeof(probe::Record)) {
    const auto record = load<probe::Record>(rest);
    if (record.size < sizeof record || record.size > rest.size() ||
        !take(record, rest.substr(sizeof record, record.size - sizeof record))) {
      return false;
    }
    progress.floor = std::max(*progress.floor, record.time);
    progress.busy_since.reset();
    rest.remove_prefix(record.size);
  }
  return rest.empty();
}

// Says whether the thread had ended when this read began, so that it can write no more. The owner
// is a copy, for the same reason as the records are.
bool AreaReader::begin_block(probe::BlockOwner owner) {
  owner_ = owner;
  const bool is_foreign =
      owner.pid_namespace != pid_namespace_ && owner.pid_namespace != 0 && pid_namespace_ != 0;
  thread_ = is_foreign || owner.pid <= 0 || owner.tid <= 0 ? nullptr : &run_.threads.find(owner);
  is_traced_ = is_all_traced_ ? std::optional(true) : std::nullopt;
  return thread_ != nullptr && thread_->has_ended;
}

// A writer adds a nanosecond where the clock has not moved.
bool AreaReader::is_possible(Time time) {
  constexpr Time margin = 10'000'000;
  if (time > latest_possible_) [[unlikely]] {
    latest_possible_ = read_clock(CLOCK_MONOTONIC) + margin;
  }
  return time >= earliest_possible_ && time <= latest_possible_;
}

// `body` is what follows the header. False if the record makes no sense.
bool AreaReader::take(const probe::Record& record, std::string_view body) {
  const Site* site = site_of(record.entry);
  if (site == nullptr || body.size() < site->argument_count * sizeof(Word) ||
      !is_possible(record.time)) {
    return false;
  }
  const std::size_t room = body.size() - (site->argument_count * sizeof(Word));
  std::size_t text_size = 0;
  for (unsigned left = site->strings; left != 0; left &= left - 1) {
    const auto length = load<std::uint64_t>(body, std::countr_zero(left) * sizeof(Word));
    if (length > room - text_size) {
      return false;
    }
    text_size += length;
  }
  if (site->number && record.time >= wanted_since_) {
    add_event(record, *site, body, text_size);
  }
  return true;
}

void AreaReader::add_event(const probe::Record& record, const Site& site, std::string_view body,
                           std::size_t text_size) {
  if (thread_ == nullptr) [[unlikely]] {
    run_.queue.report().add_loss(Loss::events_lost, input_name, "",
                                 "they are from a process in another pid namespace");
    return;
  }
  if (!is_traced_) [[unlikely]] {
    is_traced_ = run_.threads.is_traced(owner_.pid, owner_.parent);
  }
  if (!*is_traced_) {
    return;
  }
  if (!thread_->is_introduced) [[unlikely]] {
    run_.threads.introduce(owner_, *thread_, record.time);
  }
  earliest_kept_ = std::min<Time>(earliest_kept_, record.time);
  thread_->last_active = thread_->next_check = now_;

  std::array<Word, 1 + probe::most_arguments> words;
  words[0] = std::bit_cast<Word>(HitHeader{*site.number, record.cut_strings, record.null_strings});
  const std::size_t words_size = site.argument_count * sizeof(Word);
  std::memcpy(&words[1], body.data(), words_size);
  const Part text = {text_part, body.substr(words_size, text_size)};
  run_.queue.add({record.time, owner_.pid, owner_.tid, 0, static_cast<std::int16_t>(record.cpu),
                  app_probe_hit, 0, 0},
                 {words.data(), 1 + site.argument_count}, {&text, text_size == 0 ? 0U : 1U});
}

}  // namespace dtq::live::app
