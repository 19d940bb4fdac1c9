#include "runtime/trace/live/app/area_reader.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "runtime/base/clock.h"
#include "runtime/base/error.h"

namespace dtq::live::app {
namespace {

constexpr std::string_view input_name = "app probes";

std::uint32_t own_pid_namespace() {
  struct stat facts = {};
  stat("/proc/self/ns/pid", &facts);
  return static_cast<std::uint32_t>(facts.st_ino);
}

std::uint64_t word_at(std::string_view body, std::size_t index) {
  std::uint64_t word = 0;
  std::memcpy(&word, body.data() + (index * sizeof word), sizeof word);
  return word;
}

}  // namespace

AreaReader::AreaReader(SharedArea area, bool is_all_traced, const Run& run)
    : area_(std::move(area)),
      is_all_traced_(is_all_traced),
      run_(run),
      blocks_(area_),
      pid_namespace_(own_pid_namespace()),
      start_(read_clock(CLOCK_MONOTONIC)),
      wanted_since_(start_),
      now_(start_),
      earliest_possible_(shared(area_->texts_used) == 0 ? start_ : 0) {
  claim();
  if (const Time kept_since = shared(area_->kept_since); kept_since != 0) {
    wanted_since_ = std::min(kept_since, start_);
  } else {
    shared(area_->dropped) = 0;
  }
  // That makes room, if a dtq that was killed has left the area full.
  blocks_.read(start_, *this);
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
  const Time complete_until = blocks_.read(now, *this);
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

bool AreaReader::begin_block(const probe::BlockOwner& owner) {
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

bool AreaReader::take(const probe::Record& record, std::string_view body) {
  const Site* site = site_of(record.entry);
  if (site == nullptr || body.size() < site->argument_count * sizeof(Word) ||
      !is_possible(record.time)) {
    return false;
  }
  const std::size_t room = body.size() - (site->argument_count * sizeof(Word));
  std::size_t text_size = 0;
  for (unsigned left = site->strings; left != 0; left &= left - 1) {
    const std::uint64_t length = word_at(body, std::countr_zero(left));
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
  if (record.time < start_) [[unlikely]] {
    earliest_kept_ = std::min(earliest_kept_.value_or(record.time), record.time);
  }
  thread_->last_active = thread_->next_check = now_;
  ++event_count_;

  std::array<Word, 1 + probe::most_arguments> words;
  words[0] = std::bit_cast<Word>(HitHeader{*site.number, record.cut_strings, record.null_strings});
  const std::size_t words_size = site.argument_count * sizeof(Word);
  std::memcpy(&words[1], body.data(), words_size);
  const Part text = {text_part, body.substr(words_size, text_size)};
  run_.queue.add({record.time, owner_.pid, owner_.tid, 0, record.cpu, app_probe_hit, 0, 0},
                 {words.data(), 1 + site.argument_count}, {&text, text_size == 0 ? 0U : 1U});
}

void AreaReader::found_damage() {
  run_.queue.report().add_loss(
      Loss::records_damaged, input_name, "",
      "the program has overwritten the memory of its probes, or has a clock of its own", 0);
}

}  // namespace dtq::live::app
