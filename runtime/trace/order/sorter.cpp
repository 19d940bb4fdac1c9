#include "runtime/trace/order/sorter.h"

#include <span>
#include <string_view>

namespace dtq {
namespace {

// A round's promise is broken now and then, when a virtual CPU stalls between taking an event's
// time and writing the event. So events less than this before the latest one wait all the same.
constexpr Time longest_stall = 20'000'000;

// Shorter runs are quicker to sort than to merge.
constexpr std::size_t least_run_length = 8;

// While all is in order, nothing is gained by holding more than this in memory.
constexpr std::size_t enough_in_order = std::size_t{4} << 20;

constexpr auto is_later = [](const auto& a, const auto& b) { return b->precedes(*a); };

}  // namespace

void Sorter::note_times(const EventBlock::Times& times) {
  for (const std::optional<Time>& round : times.rounds) {
    if (round) {
      latest_ = std::max(latest_, *round);
      const Time promised = std::exchange(latest_of_last_round_, latest_);
      complete_until(key_of(std::min(promised, latest_ - std::min(longest_stall, latest_)), ~0UL));
    }
  }
  earliest_ = std::min(earliest_, times.earliest);
  latest_ = std::max(latest_, times.latest);
  complete_until(times.complete_until.value_or(0));
}

// An event without a time only tells of what was there before the trace.
std::uint64_t Sorter::delay_late_events(EventBlock& block) const {
  std::uint64_t count = 0;
  for (std::string_view rest = block.events(); !rest.empty();) {
    auto& header = const_cast<EventHeader&>(take_event(rest).header);
    if (header.key() < watermark_) {
      count += header.time != 0 ? 1 : 0;
      header.time = watermark();
      header.rank = static_cast<std::uint64_t>(watermark_);
    }
  }
  return count;
}

void Sorter::sort(EventBlock& block) {
  // Where events are only a few places out, as in a tracer's log, moving each back is quickest.
  const std::size_t most_moves = 4 * block.size();
  std::size_t moves = 0;
  std::vector<std::pair<EventKey, const char*>> entries(block.size());
  std::string_view rest = block.events();
  for (std::size_t count = 0; !rest.empty(); ++count) {
    const Event event = take_event(rest);
    const EventKey key = event.header.key();
    std::size_t place = count;
    for (; place > 0 && key < entries[place - 1].first && moves < most_moves; --place, ++moves) {
      entries[place] = entries[place - 1];
    }
    entries[place] = {key, event.bytes().data()};
  }
  if (moves == most_moves) {
    std::ranges::sort(entries);
  }
  sorted_.clear();
  for (const auto& [key, bytes] : entries) {
    sorted_.add(Event(bytes));
  }
}

Sorter::Store& Sorter::make_store() {
  if (free_stores_.empty()) {
    return stores_.emplace_back();
  }
  Store& store = *free_stores_.back();
  free_stores_.pop_back();
  return store;
}

Sorter::Store& Sorter::keep(EventBlock& block) {
  Store& store = make_store();
  std::swap(store.bytes, block.bytes());
  store.is_on_disk = false;
  in_memory_ += store.bytes.size();
  waiting_ += store.bytes.size();
  return store;
}

void Sorter::push(Run run) {
  ++run.store->users;
  run.serial = serial_++;
  runs_.push_back(std::make_unique<Run>(run));
  std::ranges::push_heap(runs_, is_later);
}

std::uint64_t Sorter::add(EventBlock& block) {
  note_times(block.times());
  if (block.size() == 0) {
    return 0;
  }
  std::span<const EventBlock::Run> runs = block.runs();
  std::size_t start = 0;
  const bool has_late = std::ranges::any_of(runs, [&](const EventBlock::Run& run) {
    return Event(&block.events()[std::exchange(start, run.end)]).header.key() < watermark_;
  });
  const std::uint64_t late = has_late ? delay_late_events(block) : 0;
  const bool needs_sorting = runs.size() > 1 && runs.size() * least_run_length > block.size();
  if (needs_sorting) {
    sort(block);
    runs = sorted_.runs();
  }

  Store& store = keep(needs_sorting ? sorted_ : block);
  const char* next = store.bytes.data();
  for (const EventBlock::Run& run : runs) {
    const EventKey key = Event(next).header.key();
    const char* end = store.bytes.data() + run.end;
    push({key, std::max(run.last, watermark_), 0, std::exchange(next, end), end, &store,
          run.strand});
    is_in_order_ &= key >= last_added_;
    last_added_ = std::max(last_added_, run.last);
  }
  const bool can_stream = limits_.window <= limits_.memory;
  if (in_memory_ > limits_.memory ||
      (is_in_order_ && !can_stream && in_memory_ > enough_in_order)) {
    spill();
  }
  return late;
}

void Sorter::add_as_read(EventBlock& block) {
  note_times(block.times());
  due_ = last_key;
  watermark_ = key_of(latest_);
  if (block.size() > 0) {
    Store& store = keep(block);
    const std::string_view events = store.bytes.bytes();
    push({0, last_key, 0, events.begin(), events.end(), &store, EventBlock::lone_strand});
  }
}

EventKey Sorter::seek_rival_below(const Runs& runs, std::size_t place, EventKey last) {
  seek_rival(runs, (2 * place) + 1, last);
  seek_rival(runs, (2 * place) + 2, last);
  return last;
}

bool Sorter::turn_page(Run& run) {
  Store& store = *run.store;
  if (store.pages.empty()) {
    return false;
  }
  const auto [offset, size] = store.pages.front();
  store.pages.pop_front();
  store.bytes.clear();
  const std::span<char> page(store.bytes.extend(size), size);
  file_->read(offset, page);
  run.next = page.data();
  run.end = page.data() + size;
  on_disk_ -= size;
  if (on_disk_ == 0) {
    file_.reset();
  }
  return true;
}

void Sorter::drop_first(Runs& runs) {
  Store& store = *runs.front()->store;
  runs.front().swap(runs.back());
  runs.pop_back();
  if (--store.users == 0) {
    in_memory_ -= store.is_on_disk ? 0 : store.bytes.size();
    store.bytes.clear();
    free_stores_.push_back(&store);
  }
}

// All that is in memory becomes one run in the file, or more of the last one there.
void Sorter::spill() {
  const auto in_memory =
      std::ranges::partition(runs_, [](const auto& run) { return run->store->is_on_disk; });
  Runs merged(std::move_iterator(in_memory.begin()), std::move_iterator(in_memory.end()));
  runs_.erase(in_memory.begin(), in_memory.end());
  for (Runs* heap : {&runs_, &merged}) {
    std::ranges::make_heap(*heap, is_later);
  }
  const auto previous = std::ranges::max_element(runs_, {}, &Run::serial);
  const bool goes_on = previous != runs_.end() && (*previous)->last <= merged.front()->key;
  Run run = {
      merged.front()->key,     0, 0, nullptr, nullptr, goes_on ? (*previous)->store : &make_store(),
      EventBlock::every_strand};
  run.store->is_on_disk = true;
  if (!file_) {
    file_.emplace("put events in order", 0);
  }

  // There is a page of each run in memory when they are merged.
  const std::size_t page_size = std::clamp<std::size_t>(limits_.memory / 256, 4 << 10, 256 << 10);
  ByteBuffer page;
  const auto take = [&](const Event& event) {
    page.append(event.bytes());
    run.last = event.header.key();
    return page.size() < page_size;
  };
  for (EventKey unused = 0; !merged.empty();) {
    if (!release_run(merged, last_key, unused, take) || merged.empty()) {
      run.store->pages.emplace_back(file_->size(), page.size());
      on_disk_ += page.size();
      file_->append(page.bytes());
      page.clear();
    }
  }
  if (goes_on) {
    (*previous)->last = run.last;
  } else {
    turn_page(run);
    push(run);
  }
}

}  // namespace dtq
