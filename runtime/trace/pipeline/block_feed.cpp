#include "runtime/trace/pipeline/block_feed.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "runtime/base/error.h"

namespace dtq {
namespace {

// The one thread that puts events in order and fires them can keep about this many busy.
constexpr std::size_t most_jobs = 8;
// Only a format with compression of its own gives more for one block.
constexpr std::size_t most_event_bytes = std::size_t{8} << 20;

}  // namespace

void BlockFeed::share_work(std::size_t jobs) {
  if (decoder_->input() != nullptr && !ahead_) {
    jobs_ = std::min(jobs, most_jobs);
    ahead_.emplace(*decoder_->input(), jobs_, std::bind_front(&BlockFeed::decode, this),
                   std::bind_front(&BlockFeed::prepare, this));
  }
}

// Where every block teaches something, copies would only waste time, so few are tried.
void BlockFeed::prepare(Ahead& ahead) {
  constexpr std::uint64_t patience = 32;
  ahead.is_reached = ahead.is_decoded = false;
  ahead.events.clear(order_);
  if (jobs_ == 1 || (++blocks_prepared_ % patience != 0 && misses_in_a_row_ > patience)) {
    ahead.helper.reset();
  } else if (!ahead.helper || ahead.helper->lessons != decoder_->lessons()) {
    ahead.helper = std::make_unique<Helper>(*decoder_->input());
    ahead.helper->decoder = decoder_->copy(ahead.helper->input, ahead.helper->report);
    ahead.helper->lessons = decoder_->lessons();
  }
}

void BlockFeed::decode(const TextBlock& block, Ahead& ahead) const {
  const std::string_view text = block.text();
  const std::string_view records = decoder_->find_records(text);
  ahead.start = block.offset() + (records.empty() ? text.size() : records.data() - text.data());
  Helper* helper = ahead.helper.get();
  if (helper == nullptr || !helper->decoder || records.empty()) {
    return;
  }
  helper->report = {};
  helper->input.show(records, ahead.start);
  EventDecoder& copy = *helper->decoder;
  try {
    while (copy.decode(ahead.events, ~std::uint64_t{0}) == ReadStatus::ready &&
           copy.lessons() == helper->lessons) {
    }
    copy.end_record(ahead.events);
    ahead.is_decoded = copy.lessons() == helper->lessons;
  } catch (const Error&) {
    ahead.is_decoded = false;  // if that is right, the decoder will meet with it too
  }
}

bool BlockFeed::adopt(Ahead& ahead, EventBlock& events) {
  Input& input = *decoder_->input();
  const Helper& helper = *ahead.helper;
  if (!ahead.is_decoded || input.offset() != ahead.start || helper.lessons != decoder_->lessons() ||
      !report_->knows_all_of(helper.report) || !decoder_->follow(*helper.decoder, ahead.events)) {
    return false;
  }
  report_->absorb(helper.report);
  input.consume(helper.input.offset() - ahead.start);
  input.count_lines(helper.input.lines());
  std::swap(events, ahead.events);
  return true;
}

// A block's events are those from its first whole record up to the next block's.
ReadStatus BlockFeed::read(EventBlock& events, EventOrder order) {
  events.clear(order_ = order);
  if (!ahead_) {
    return decoder_->decode(events, 0);
  }
  const Input& input = *decoder_->input();
  if (Ahead* ahead = std::exchange(reached_, nullptr); ahead != nullptr && ahead->helper) {
    const bool is_adopted = adopt(*ahead, events);
    misses_in_a_row_ = is_adopted ? 0 : misses_in_a_row_ + 1;
    ahead->helper = is_adopted ? std::move(ahead->helper) : nullptr;
  }
  while (true) {
    Ahead* ahead = ahead_->current();
    const bool is_before = ahead != nullptr && !ahead->is_reached;
    if (is_before && input.offset() >= ahead->start) {
      if (input.offset() == ahead->start) {
        decoder_->end_record(events);
      }
      ahead->is_reached = true;
      reached_ = ahead;
      return ReadStatus::ready;
    }
    const ReadStatus status =
        decoder_->decode(events, is_before ? ahead->start : input.offset() + input.window().size());
    if (status != ReadStatus::ready || events.events().size() > most_event_bytes) {
      return status;
    }
  }
}

}  // namespace dtq
