#include "runtime/trace/providers/held_rows.h"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

namespace dtq {
namespace {

constexpr std::size_t most_megabytes = 512;

}  // namespace

HeldRows::HeldRows(const CapturePlan& plan, symbols::Symbolizer& symbolizer, TraceReport& report,
                   std::optional<std::int32_t> command)
    : plan_(&plan), symbolizer_(&symbolizer), report_(&report), command_(command) {
  symbolizer.await_maps(!plan.acts_midway);
}

bool HeldRows::read(Batch& batch, const std::function<bool()>& read_source) {
  if (is_releasing_) {
    release(batch);
    return has_more_ || is_releasing_;
  }
  const Time watermark = batch.watermark;
  symbolizer_->keep_past(!held_.empty());
  symbolizer_->check_awaited();
  has_more_ = read_source();
  if (held_.empty() && symbolizer_->awaited().empty()) {
    return has_more_;
  }
  hold(batch);
  batch.clear();
  batch.watermark = std::max(watermark, batch.origin.value_or(0));
  if (!has_more_) {
    let_command_exit();
    symbolizer_->await_maps(false);
  } else if (held_bytes_ >> 20 >= most_megabytes) {
    report_->add_notice(Notice::remark(
        "map-not-awaited",
        "{} MB of events have waited for Java to exit and name its methods, and can wait no "
        "longer; sample less often, or use `perf record`",
        most_megabytes));
    symbolizer_->await_maps(false);
  }
  is_releasing_ = symbolizer_->awaited().empty();
  return true;
}

void HeldRows::hold(const Batch& batch) {
  if (held_.empty() || held_.back().is_full()) {
    if (!held_.empty()) {
      held_.back() = Batch(held_.back());  // a copy has no spare room
    }
    held_.emplace_back(*plan_);
  }
  for (std::size_t i = 0; i < batch.size(); ++i) {
    held_.back().append_copy(batch, i, batch.rows()[i].time, batch.rows()[i].thread.slot);
    held_bytes_ += bytes_of(batch, i);
  }
  held_.back().watermark = batch.watermark;
}

std::size_t HeldRows::bytes_of(const Batch& batch, std::size_t row) const {
  std::size_t bytes = sizeof(Row) + (plan_->columns.size() * sizeof(Word));
  for (std::size_t i = 0; i < plan_->columns.size(); ++i) {
    if (plan_->columns[i].type == FieldType::string) {
      bytes += batch.text(batch.values(row)[i]).size();
    }
  }
  for (const Region& region : batch.regions(row)) {
    bytes += sizeof(Region) + region.size;
  }
  return bytes;
}

void HeldRows::release(Batch& batch) {
  const Batch& first = held_.front();
  const Column stack = plan_->string_column("ustack");
  for (std::size_t i = 0; i < first.size(); ++i) {
    const Row& row = first.rows()[i];
    batch.append_copy(first, i, row.time, row.thread.slot);
    if ((stack.mask() & ~row.missing) != 0) {
      const std::string_view text = first.text(first.values(i)[stack.index()]);
      batch.set_string(stack, symbolizer_->name_again(row.thread.pid, row.time, text));
    }
  }
  batch.watermark = first.watermark;
  held_.pop_front();
  held_bytes_ = 0;
  is_releasing_ = !held_.empty();
}

// Java writes its map after SIGTERM, but of course not after SIGKILL.
void HeldRows::let_command_exit() {
  using namespace std::chrono_literals;
  const auto is_running = [&] {
    symbolizer_->check_awaited();
    return command_ && symbolizer_->awaited().contains(*command_);
  };
  if (!is_running()) {
    return;
  }
  kill(*command_, SIGTERM);
  const auto limit = std::chrono::steady_clock::now() + 10s;
  while (is_running() && std::chrono::steady_clock::now() < limit) {
    std::this_thread::sleep_for(10ms);
  }
}

}  // namespace dtq
