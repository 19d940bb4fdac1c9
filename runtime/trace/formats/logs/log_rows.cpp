#include "runtime/trace/formats/logs/log_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/trace/formats/records/packing.h"

namespace dtq::logs {
namespace {

using namespace std::chrono_literals;

constexpr std::int32_t no_cpu = -1;

// Comes before a row's packed fields.
struct RowHeader {
  ThreadIdentity thread;
  ProbeId probe;
  std::int32_t cpu;
};

std::int32_t cpu_number(const records::Value& value) {
  const std::optional<records::Number> number = to_number(value);
  return number && number->is_exact && number->fits<std::int32_t>()
             ? static_cast<std::int32_t>(number->value)
             : no_cpu;
}

}  // namespace

LogRows::LogRows(const OpenLog& log, const ReaderFactory& make_reader, const SourceContext& context,
                 ProbeFilter& filter)
    : log_(log),
      report_(context.report),
      filter_(filter),
      reader_(make_reader(log.input, log.table, context.report)),
      clock_(log.layout.clock()),
      threads_(log.layout, context.strings, filter.plan().order != EventOrder::any),
      columns_(log.schema, filter, context.report, log.input.name()),
      cpu_(log.layout.has(Role::cpu) ? filter.plan().integer_column("cpu") : Column()),
      sorter_(or_defaults(context.read_options).sort_memory),
      patience_(1s),
      key_(clock_.first()) {
  want_planned_fields();
  if (log.jobs > 1) {
    reader_->share_work(log.jobs);
    sorter_.write_in_background();
  }
  if (log.layout.has(Role::time) && !clock_.has_order() && log.record_count != 0) {
    report_.add_notice(Notice::remark("file-order",
                                      "{}: events fire in the order of the file, since {}",
                                      log.input.name(), clock_.advice()));
  }
}

void LogRows::want_planned_fields() {
  std::vector<records::FieldId> fields = columns_.fields();
  std::ranges::copy(log_.layout.fields(bool(cpu_)), std::back_inserter(fields));
  log_.table.want_only(fields);
}

inline ReadStatus LogRows::next_record() {
  const ReadStatus status = reader_->next();
  if (status != ReadStatus::ready) {
    return status;
  }
  if (log_.layout.adopt_new_fields()) [[unlikely]] {
    want_planned_fields();
  }
  return records_read_++ == log_.record_count ? ReadStatus::ended : status;
}

[[gnu::always_inline]] inline void LogRows::reach(SortKey key) {
  key_ = key;
  if (!earliest_ || key < *earliest_) [[unlikely]] {
    earliest_ = key;
  }
  if (latest_ < key) {
    latest_ = key;
  }
}

// False if the record is to be skipped.
bool LogRows::note_time() {
  const std::optional<Time> time = clock_.read_count(log_.layout[Role::time].text);
  if (!time) {
    return note_other_time();
  }
  reach({*time});
  return true;
}

bool LogRows::note_other_time() {
  const records::Value time = log_.layout[Role::time];
  if (!time) {
    tell_of_untimed();
  }
  const std::optional<SortKey> key = time ? clock_.read(time, log_.layout.date()) : key_;
  if (!key) {
    report_bad_time(time);
    return false;
  }
  reach(*key);
  return true;
}

void LogRows::tell_of_untimed() {
  if (clock_.has_order() && !std::exchange(has_told_of_untimed_, true)) {
    report_.add_notice(Notice::remark(
        "times-missing", "{}: {} has no time; such events take that of the one before them",
        log_.input.name(), reader_->place().text()));
  }
}

void LogRows::report_bad_time(const records::Value& time) {
  report_.add_loss(Loss::records_damaged, log_.input.name(),
                   fmt::format("{} (`{}`)", reader_->place().text(), records::excerpt(time.text)),
                   "a time that is negative, or not spelt like the others");
}

// False if the script does not want the record.
bool LogRows::pack_record() {
  const EventNames::Event event = log_.names[trimmed(log_.layout[Role::name].text)];
  const ThreadIdentity& thread = threads_.current();
  if (!filter_.occurs(event.probe)) {
    return false;
  }
  packed_.clear();
  records::pack(RowHeader{thread, event.probe, cpu_ ? cpu_number(log_.layout[Role::cpu]) : no_cpu},
                packed_);
  const records::FieldColumns::Selection& selection = columns_.select(event.probe, event.kind);
  if (!selection.empty()) {
    columns_.pack(log_.table, selection, reader_->place(), packed_);
  }
  return true;
}

void LogRows::unpack_row(Time time, std::string_view bytes, Batch& batch) const {
  const auto header = records::unpack<RowHeader>(bytes);
  batch.append(header.probe, time, header.thread);
  if (header.cpu != no_cpu) {
    batch.set(cpu_, header.cpu);
  }
  columns_.unpack(bytes, batch);
}

bool LogRows::read_unordered(Batch& batch) {
  ReadStatus status = ReadStatus::ready;
  while (!batch.is_full() && status == ReadStatus::ready) {
    status = next_record();
    if (status == ReadStatus::ready && note_time() && pack_record()) {
      unpack_row(time_of(key_), packed_.bytes(), batch);
    }
  }
  if (!batch.origin && (earliest_ || !clock_.has_order())) {
    batch.origin = time_of(earliest_.value_or(SortKey()));
  }
  batch.watermark = time_of(latest_);
  if (status != ReadStatus::ready) {
    tell_of_gaps();
  }
  return status != ReadStatus::ended;
}

void LogRows::gather() {
  for (bool has_event = false; !has_ended_;) {
    const ReadStatus status = next_record();
    has_ended_ = status == ReadStatus::ended;
    if (status == ReadStatus::pending && has_event && !patience_.wait(log_.input)) {
      return;
    }
    if (status != ReadStatus::ready || !note_time()) {
      continue;
    }
    has_event = true;
    if (!pack_record()) {
      continue;
    }
    sorter_.add(std::max(key_, released_), packed_.bytes());
    if (key_ < released_) [[unlikely]] {
      report_.add_loss(Loss::events_out_of_order, log_.input.name(), reader_->place().text(),
                       "out of order in a pipe that was still being written");
    }
  }
}

bool LogRows::read(Batch& batch) {
  // The trace's start is known only at its end, and a script that reads the time may ask for it.
  const CapturePlan& plan = filter_.plan();
  if (!clock_.has_order() || (plan.order == EventOrder::any && !plan.reads_timestamp)) {
    return read_unordered(batch);
  }
  if (!std::exchange(is_releasing_, true)) {
    gather();
    tell_of_gaps();
  }
  if (!batch.origin && earliest_) {
    batch.origin = time_of(*earliest_);
  }
  while (!batch.is_full()) {
    const std::optional<SpillingSorter::Event> event = sorter_.take();
    if (!event) {
      is_releasing_ = false;
      released_ = latest_;
      batch.watermark = time_of(latest_);
      return !has_ended_;
    }
    batch.watermark = time_of(event->key);
    unpack_row(batch.watermark, event->bytes, batch);
  }
  return true;
}

void LogRows::tell_of_gaps() {
  const CapturePlan& plan = filter_.plan();
  const std::string& name = log_.input.name();
  const auto tell_if = [&](bool is_so, const Notice& notice) {
    if (is_so) {
      report_.add_notice(notice.about(name));
    }
  };
  tell_if(
      plan.reads_ids && threads_.has_lacked_ids(),
      Notice::remark(
          "ids-missing",
          "where an event has no pid or tid, they are 0; --pid-column and --tid-column say where "
          "to find them"));
  tell_if(
      plan.reads_execname && threads_.has_lacked_names(),
      Notice::remark(
          "names-missing",
          "where an event has no name for its process, execname is <unknown>; --comm-column says "
          "where to find it"));
  tell_if(plan.reads_timestamp && clock_.has_assumed_utc(),
          Notice::remark("assumed-utc",
                         "times without a zone are taken as UTC; --time-zone gives another"));
  tell_if(clock_.has_met_repeated_hour(),
          Notice::remark("repeated-hour",
                         "some times came twice, as the clocks went back; each is taken to be the "
                         "one that is nearer to the record before it"));
  tell_if(clock_.has_passed_midnight(),
          Notice::remark("passed-midnight",
                         "times of day that go back by over 12 hours are taken to pass midnight"));
  tell_if(
      log_.names.has_overflowed(),
      Notice::remark("too-many-names",
                     "events whose names are past the first {}, or over {} bytes long, are called "
                     "`{}`; --name-column can choose a better column",
                     EventNames::max_names, EventNames::max_length, EventNames::nameless));
  if (plan.reads_ids) {
    threads_.numbers().report(name, report_);
  }
}

}  // namespace dtq::logs
