#include "runtime/trace/formats/perf_data/sieve.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "runtime/base/input/text_block.h"
#include "runtime/trace/formats/perf_data/queued_event.h"

namespace dtq::perf {
namespace {

// A shorter stretch is quicker to read again than to take over.
constexpr std::uint32_t least_samples = 4;
// Likewise, a shorter run is quicker to merge than to keep apart.
constexpr std::size_t least_strand_bytes = 1 << 10;
// Several fill one of the sorter's blocks.
constexpr std::size_t most_run_bytes = 15 << 10;
// A call takes at least 36 bytes in the file, and at most 80 in the sorter.
constexpr std::size_t most_event_bytes = 3 * TextBlock::capacity;

// A guess at where the next record begins, from `place` on; the block's size if there is none.
std::size_t find_records(std::string_view block, std::size_t place) {
  constexpr std::size_t longest_search = 1 << 10;
  const std::size_t end = std::min(block.size(), place + longest_search);
  while (place < end && !begins_with_records(block.substr(place))) {
    ++place;
  }
  return place < end ? place : block.size();
}

template <typename Value>
Value get(const char* from) {
  return load<Value>({from, sizeof(Value)});
}

template <typename Value>
void put(char*& to, const Value& value) {
  std::memcpy(to, &value, sizeof value);
  to += sizeof value;
}

void prefetch_ahead(const char* record, const char* end) {
  constexpr std::ptrdiff_t distance = 1024;
  constexpr std::ptrdiff_t cache_line = 64;
  if (end - record > distance + cache_line) {
    __builtin_prefetch(record + distance);
    __builtin_prefetch(record + distance + cache_line);
  }
}

}  // namespace

// One pass over one block.
//
// Nearly all the time goes to take_samples(), so that does only what nearly every sample needs, and
// calls nothing. It stops short of a sample that brings anything new, which is then prepared for.
class Sieve::Pass {
 public:
  Pass(const Sieve& sieve, std::string_view block, std::uint64_t offset, Siftings& into)
      : sieve_(sieve),
        block_(block),
        offset_(offset),
        into_(into),
        run_(into.events.get()),
        out_(run_) {}

  // Takes the plain samples from that place on, and gives the place of the record after them.
  std::size_t sift_stretch(std::size_t place) {
    next_ = block_.data() + place;
    stretch_ = {.offset = offset_ + place, .first_run = into_.runs.size()};
    last_time_ = 0;
    for (bool goes_on = true; goes_on;) {
      const std::optional<Novelty> novelty = take_samples();
      goes_on = novelty ? prepare_for(*novelty) : pass_end_of_round();
    }
    stretch_.size = next_ - block_.data() - place;
    end_run();
    end_stretch();
    return place + stretch_.size;
  }

 private:
  // A sound sample that is the first to have its fate, to be in its thread, to be earlier than the
  // one before, or not to fit in the run.
  struct Novelty {
    std::uint32_t fate;
    Time time;
    std::int32_t tid;
  };

  // Null if the record is no whole, sound sample of the shape.
  [[gnu::always_inline]] static const char* payload_of(const char* record, const char* end,
                                                       const TracepointShape& shape) {
    if (end - record < shape.tail_at + std::ptrdiff_t{sizeof(Word)}) {
      return nullptr;
    }
    const auto header = get<perf_event_header>(record);
    std::uint64_t size_at = shape.tail_at;
    if (shape.has_chain) {
      const auto frames = std::min<std::uint64_t>(get<std::uint64_t>(record + size_at), 0xffff);
      size_at += (1 + frames) * sizeof(std::uint64_t);
    }
    const std::uint64_t payload_at = size_at + sizeof(std::uint32_t);
    const bool is_sound = header.type == PERF_RECORD_SAMPLE && header.size <= end - record &&
                          payload_at <= header.size &&
                          payload_at + get<std::uint32_t>(record + size_at) == header.size;
    return is_sound ? record + payload_at : nullptr;
  }

  [[gnu::always_inline]] static void put_call(char*& out, const char* record, const char* payload,
                                              const TracepointShape& shape, const Stencil& stencil,
                                              std::uint16_t probe) {
    const std::size_t value_count = stencil.value_count;
    const QueuedCall call = {
        get<TaskId>(record + shape.task_at),
        shape.cpu_at != 0 ? get<std::int32_t>(record + shape.cpu_at) : unknown_cpu, stencil.side,
        probe};
    put(out, Sorter::Header{get<Time>(record + shape.time_at),
                            sizeof call + (value_count * sizeof(Word))});
    put(out, call);
    for (std::size_t i = 0; i < value_count; ++i) {
      put(out, get<Word>(payload + stencil.values_at[i]));
    }
  }

  // Nothing if it has stopped at a record that is no plain sample.
  [[gnu::noinline]] std::optional<Novelty> take_samples() {
    // Copies, since the compiler must assume that writing a call changes any member.
    const TracepointShape shape = sieve_.shape_;
    const EventTable::NearIds ids = sieve_.ids_;
    const std::span<const Stencil> stencils = sieve_.stencils_;
    Siftings::Tally* const tallies = into_.tallies.data();
    const char* const end = block_.data() + block_.size();
    const char* const end_of_run = run_ + most_run_bytes;
    const std::int32_t known_tid = tid_;
    const char* record = next_;
    char* out = out_;
    Time last_time = last_time_;

    std::optional<Novelty> novelty;
    while (const char* payload = payload_of(record, end, shape)) {
      const char* const next = record + get<perf_event_header>(record).size;
      // Each header must be read before the next can be found.
      prefetch_ahead(record, end);
      const std::uint64_t id = (get<std::uint64_t>(record + ids.at) & ids.mask) - ids.first;
      if (id >= stencils.size() || next - payload < stencils[id].least_payload) [[unlikely]] {
        break;
      }
      const Stencil& stencil = stencils[id];
      const std::uint64_t choice =
          (get<std::uint64_t>(payload + stencil.number_at) & stencil.number_mask) -
          stencil.first_number;
      if (choice >= stencil.fate_count) [[unlikely]] {
        break;
      }
      Siftings::Tally& tally = tallies[stencil.first_fate + choice];
      const auto time = get<Time>(record + shape.time_at);
      const std::int32_t tid = get<TaskId>(record + shape.task_at).tid;
      if (!tally.is_met || time < last_time || tid != known_tid || out >= end_of_run) [[unlikely]] {
        novelty = {static_cast<std::uint32_t>(&tally - tallies), time, tid};
        break;
      }
      ++tally.samples;
      if (tally.queued_probe != 0) {
        put_call(out, record, payload, shape, stencil, tally.queued_probe);
      }
      last_time = time;
      record = next;
    }
    next_ = record;
    out_ = out;
    last_time_ = last_time;
    return novelty;
  }

  // False if the sample is not plain after all.
  bool prepare_for(const Novelty& sample) {
    // Idle threads share their tid, and so do those that are past their exit.
    if (!sieve_.fates_[sample.fate].is_plain || sample.tid <= 0) {
      return false;
    }
    if (stretch_.ends_rounds() && may_be_late(sample.time, latest())) {
      return false;
    }
    if (!std::exchange(into_.tallies[sample.fate].is_met, true)) {
      into_.met.push_back(sample.fate);
    }
    const bool changes_strand = sample.tid != tid_ && sieve_.order_ == EventOrder::per_thread;
    if (sample.time < last_time_ || changes_strand || out_ >= run_ + most_run_bytes) {
      end_run();
      last_time_ = sample.time;
    }
    stretch_.earliest = std::min(stretch_.earliest, sample.time);
    tid_ = sample.tid;
    return true;
  }

  // A recorder that keeps up ends a round every few samples. A block's first mark is left to the
  // reader, since it may end a long round, whose samples go far back in time.
  bool pass_end_of_round() {
    const std::string_view rest(next_, block_.data() + block_.size());
    if (rest.size() < record_header_size || last_time_ == 0) {
      return false;
    }
    const auto header = load<perf_event_header>(rest);
    if (header.type != finished_round_record || header.size != record_header_size ||
        !std::exchange(has_met_round_, true)) {
      return false;
    }
    stretch_.latest_at_marks = {stretch_.latest_at_marks[1], latest()};
    next_ += record_header_size;
    return true;
  }

  Time latest() const { return std::max(stretch_.latest, last_time_); }

  Sorter::Strand strand_of(std::string_view events) const {
    if (sieve_.order_ == EventOrder::serial || events.size() < least_strand_bytes) {
      return Sorter::every_strand;
    }
    return sieve_.order_ == EventOrder::any ? Sorter::lone_strand
                                            : static_cast<Sorter::Strand>(tid_);
  }

  void end_run() {
    stretch_.latest = latest();
    const std::string_view events(std::exchange(run_, out_), out_);
    if (events.empty()) {
      return;
    }
    const Sorter::ReadyRun run = {events, last_time_, strand_of(events)};
    // Threads that take turns quickly leave short runs, which are joined again.
    Sorter::ReadyRun* last = into_.runs.size() > stretch_.first_run ? &into_.runs.back() : nullptr;
    if (last != nullptr && last->strand == Sorter::every_strand && run.strand == last->strand &&
        last->last_time <= load<Time>(events) &&
        last->events.size() + events.size() < most_run_bytes) {
      last->events = {last->events.data(), last->events.size() + events.size()};
      last->last_time = run.last_time;
    } else {
      into_.runs.push_back(run);
    }
  }

  void end_stretch() {
    stretch_.last_time = last_time_;
    stretch_.end_run = into_.runs.size();
    stretch_.first_count = into_.counts.size();
    for (const std::uint32_t fate : into_.met) {
      Siftings::Tally& tally = into_.tallies[fate];
      stretch_.samples += tally.samples;
      into_.counts.push_back({&sieve_.fates_[fate], std::exchange(tally.samples, 0)});
      tally.is_met = false;
    }
    into_.met.clear();
    stretch_.end_count = into_.counts.size();
    if (stretch_.samples >= least_samples) {
      into_.stretches.push_back(stretch_);
    }
  }

  const Sieve& sieve_;
  std::string_view block_;
  std::uint64_t offset_;
  Siftings& into_;

  Siftings::Stretch stretch_;
  const char* next_ = nullptr;
  // The run that is being written: its calls, the time of its last sample, and that one's thread.
  char* run_;
  char* out_;
  Time last_time_ = 0;
  std::int32_t tid_ = 1;
  bool has_met_round_ = false;
};

Sieve::Sieve(const EventTable& events, std::vector<Mesh> meshes, EventOrder order)
    : order_(order), meshes_(std::move(meshes)), ids_(events.near_ids()) {
  std::vector<Stencil> by_event(meshes_.size());
  for (std::size_t event = 0; event < meshes_.size(); ++event) {
    const std::optional<TracepointShape> shape =
        events.layout(static_cast<EventIndex>(event)).tracepoint_shape();
    if (shape && std::ranges::any_of(meshes_[event].fates, &Fate::is_plain) &&
        (fates_.empty() || *shape == shape_)) {
      shape_ = *shape;
      by_event[event] = add_stencil(meshes_[event]);
    }
  }
  for (std::size_t id = 0; id < ids_.events.size() && !fates_.empty(); ++id) {
    stencils_.push_back(ids_.events[id] == no_event ? Stencil() : by_event[ids_.events[id]]);
  }
}

Sieve::Stencil Sieve::add_stencil(Mesh& mesh) {
  const std::size_t least_payload = std::max(mesh.least_payload, mesh.number_at + sizeof(Word));
  const Stencil stencil = {
      mesh.number_mask,
      mesh.number_at,
      mesh.first_number,
      static_cast<std::uint32_t>(fates_.size()),
      static_cast<std::uint32_t>(mesh.fates.size()),
      static_cast<std::uint32_t>(std::min<std::size_t>(least_payload, 1 << 16)),
      mesh.side,
      static_cast<std::uint16_t>(mesh.values_at.size()),
      mesh.values_at.data()};
  std::ranges::move(mesh.fates, std::back_inserter(fates_));
  return stencil;
}

void Sieve::sift(std::string_view block, std::uint64_t offset, Siftings& into) const {
  into.stretches.clear();
  into.next = 0;
  into.runs.clear();
  into.counts.clear();
  if (fates_.empty()) {
    return;
  }
  if (!into.events) {
    into.events = std::make_unique_for_overwrite<char[]>(most_event_bytes);
    for (const Fate& fate : fates_) {
      into.tallies.push_back({.queued_probe = fate.queued_probe});
    }
  }
  Pass pass(*this, block, offset, into);
  // The reader comes to a block in the course of reading a record, even one that begins with it.
  for (std::size_t place = find_records(block, 1); place < block.size();) {
    place = pass.sift_stretch(place);
    if (place + record_header_size > block.size()) {
      break;
    }
    const auto header = load<perf_event_header>(block, place);
    place = is_plausible(header) ? place + header.size : find_records(block, place + 1);
  }
}

}  // namespace dtq::perf
