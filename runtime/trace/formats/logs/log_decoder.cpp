#include "runtime/trace/formats/logs/log_decoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/base/input/scanning.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/records/schema.h"
#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/read_options.h"

namespace dtq::logs {
namespace {

std::int32_t cpu_number(const records::Value& value) {
  const std::optional<records::Number> number = to_number(value);
  return number && number->is_exact && number->fits<std::int32_t>()
             ? static_cast<std::int32_t>(number->value)
             : unknown_cpu;
}

}  // namespace

LogDecoder::LogDecoder(Input& input, Survey survey, const CapturePlan& plan, TraceReport& report)
    : EventDecoder(&input),
      log_(std::move(survey)),
      plan_(plan),
      report_(report),
      reader_(log_.make_reader(input, log_.table, report)),
      wants_cpu_(log_.layout.has(Role::cpu) && plan.integer_column("cpu")),
      key_(log_.clock.first()) {
  log_.layout.read_from(log_.table);
  log_.columns.report_to(report);
  want_planned_fields();
}

void LogDecoder::want_planned_fields() {
  std::vector<records::FieldId> fields = log_.columns.fields();
  std::ranges::copy(log_.layout.fields(wants_cpu_), std::back_inserter(fields));
  log_.table.want_only(fields);
}

std::unique_ptr<EventDecoder> LogDecoder::copy(Input& input, TraceReport& report) const {
  if (!reader_->goes_by_lines() || log_.clock.needs_earlier_times()) {
    return nullptr;
  }
  auto copy = std::make_unique<LogDecoder>(input, log_, plan_, report);
  copy->is_copy_ = true;
  copy->reader_->expect_whole_records();
  copy->log_.names.freeze();
  return copy;
}

std::uint64_t LogDecoder::lessons() const {
  const std::array facts = {log_.clock.has_assumed_utc(), log_.clock.has_met_repeated_hour(),
                            log_.has_told_of_untimed, log_.has_lacked_ids, has_needed_earlier_};
  return log_.table.lessons() + log_.names.lessons() + log_.columns.lessons() +
         log_.clock.lessons() + std::ranges::count(facts, true);
}

std::string_view LogDecoder::find_records(std::string_view block) const {
  return reader_->whole_records(EventDecoder::find_records(block));
}

void LogDecoder::rest(EventBlock& events, bool is_silent) {
  if (is_silent && reader_->may_end_with_silence()) {
    decode(events, 0);
  }
}

bool LogDecoder::follow(const EventDecoder& copy, const EventBlock& events) {
  const auto& ahead = static_cast<const LogDecoder&>(copy);
  if (reader_->is_within_record() || ahead.reader_->is_within_record()) {
    return false;
  }
  if (ahead.key_) {
    key_ = ahead.key_;
    log_.clock = ahead.log_.clock;
  }
  const std::vector<std::int32_t> stand_ins = numbers_.absorb(ahead.numbers_);
  for (std::string_view rest = stand_ins.empty() ? "" : events.events(); !rest.empty();) {
    auto& header = const_cast<EventHeader&>(take_event(rest).header);
    for (std::int32_t* id : {&header.pid, &header.tid}) {
      constexpr std::int32_t first = records::TaskNumbers::first_stand_in;
      *id = *id < first ? *id : stand_ins[*id - first];
    }
  }
  return true;
}

// False if the record is to be skipped.
[[gnu::always_inline]] inline bool LogDecoder::note_time() {
  const std::string_view text = log_.layout[Role::time].text;
  if (const std::optional<Time> time = log_.clock.read_usual(text)) {
    key_ = key_of(*time);
    return true;
  }
  return note_other_time();
}

bool LogDecoder::note_other_time() {
  const records::Value time = log_.layout[Role::time];
  if (!time && log_.clock.has_order()) {
    if (!std::exchange(log_.has_told_of_untimed, true)) {
      report_.add_notice(Notice::remark(
          "times-missing", "{}: {} has no time; such events take that of the one before them",
          input()->name(), reader_->place().text()));
    }
    has_needed_earlier_ |= !key_;
    return key_.has_value();
  }
  const std::optional<EventKey> key = log_.clock.read(time, log_.layout.date());
  if (!key) {
    report_.add_loss(Loss::records_damaged, input()->name(),
                     fmt::format("{} (`{}`)", reader_->place().text(), records::excerpt(time.text)),
                     log_.clock.complaint());
    return false;
  }
  // A copy has learnt a lesson by now, so its block will be decoded again.
  if (log_.clock.has_mixed_years() && needs_times() && !is_copy_) {
    throw Error(
        fmt::format("{}: {}: {}", input()->name(), reader_->place().text(), mixed_years_advice));
  }
  key_ = key;
  return true;
}

[[gnu::always_inline]] inline TaskId LogDecoder::find_task() {
  const records::Value process = log_.layout[Role::pid];
  const records::Value task = log_.layout[Role::tid];
  const std::int32_t pid = process.text.empty() ? 0 : numbers_.number(process);
  const std::int32_t tid = task.text.empty() ? pid : numbers_.number(task);
  log_.has_lacked_ids |= process.text.empty() && task.text.empty();
  return {process.text.empty() ? tid : pid, tid};
}

// A record that the script does not want may still give its thread a name.
[[gnu::always_inline]] inline void LogDecoder::add_record(EventBlock& events) {
  events.observe(time_of(*key_));
  const records::RecordType type = log_.names.find(log_.table, log_.layout[Role::name].text);
  const TaskId task = find_task();
  const std::string_view name = plan_.reads_execname ? log_.layout[Role::comm].text : "";
  // A record that is not wanted may still name its thread.
  const bool is_short = name.size() - 1 < ShortText::capacity;
  const ShortText short_name = is_short ? log_.table.shortened(name) : ShortText();
  if (!name.empty() &&
      (!is_short || task.tid != named_.tid || task.pid != named_.pid || short_name != name_)) {
    named_ = task;
    name_ = short_name;
  } else if (!type.want->is_wanted) {
    events.skipped_types.add(type.number);
    return;
  }
  events.add(EventHeader{.time = time_of(*key_),
                         .pid = task.pid,
                         .tid = task.tid,
                         .number = type.number,
                         .cpu = wants_cpu_ ? cpu_number(log_.layout[Role::cpu]) : unknown_cpu,
                         .kind = record_logged,
                         .rank = static_cast<std::uint64_t>(*key_)});
  if (is_short) {
    events.add_part(name_part, short_name);
  } else if (!name.empty()) {
    events.add_part({name_part, name});
  }
  if (type.want->is_wanted && type.want->columns != 0) {
    log_.columns.add(log_.table, type, [&] { return reader_->place(); }, events);
  }
}

// A copy takes its whole block in one call.
ReadStatus LogDecoder::decode(EventBlock& events, std::uint64_t until) {
  name_ = {};
  if (is_copy_) {
    key_.reset();
    numbers_ = {};
  }
  do {
    const bool is_past_end = input()->offset() >= log_.end && !reader_->is_within_record();
    const ReadStatus status = reader_->next();
    if (status != ReadStatus::ready || is_past_end) {
      return status == ReadStatus::ready ? ReadStatus::ended : status;
    }
    if (log_.layout.adopt_new_fields()) [[unlikely]] {
      want_planned_fields();
    }
    if (note_time()) {
      add_record(events);
    }
  } while (input()->offset() < until);
  return ReadStatus::ready;
}

void LogDecoder::tell_if(bool is_so, const Notice& notice) const {
  if (is_so) {
    report_.add_notice(notice.about(input()->name()));
  }
}

void LogDecoder::explain_times() const {
  const LogClock& clock = log_.clock;
  tell_if(
      (plan_.reads_timestamp && clock.lacks_year()) || (needs_times() && clock.may_lack_leap_day()),
      Notice::remark("no-year",
                     "its dates have no year, so times allow for no change of the clocks, and "
                     "for a leap day only if a record has it; --year gives the year"));
  tell_if(plan_.reads_timestamp && clock.has_assumed_utc() && !clock.lacks_year(),
          Notice::remark("assumed-utc",
                         "times without a zone are taken as UTC; --time-zone gives another"));
  tell_if(needs_times() && clock.has_changed_year(),
          Notice::remark("year-changed",
                         "a date without a year is taken to be from three months before the one "
                         "above it to eight months after, which puts some in another year"));
  tell_if(clock.has_met_repeated_hour(),
          Notice::remark("repeated-hour",
                         "some times came twice, as the clocks went back; each is taken to be the "
                         "one that is nearer to the record before it"));
  tell_if(clock.has_passed_midnight(),
          Notice::remark("passed-midnight",
                         "times of day that go back by over 12 hours are taken to pass midnight"));
}

void LogDecoder::explain() const {
  tell_if(plan_.reads_ids && log_.has_lacked_ids,
          Notice::remark("ids-missing",
                         "where an event has no pid or tid, they are 0; --pid-column and "
                         "--tid-column say where to find them"));
  explain_times();
  tell_if(log_.names.has_overflowed(),
          Notice::remark("too-many-names",
                         "events whose names are past the first {}, or over {} bytes long, are "
                         "called `{}`; --name-column can choose a better column",
                         EventNames::max_names, EventNames::max_length, log_.names.nameless()));
  if (plan_.reads_ids) {
    numbers_.report(input()->name(), report_);
  }
}

}  // namespace dtq::logs
