#include "runtime/trace/formats/perf_script/script_reader.h"

#include <array>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/trace/formats/kernel/frames.h"
#include "runtime/trace/formats/kernel/scanning.h"
#include "runtime/trace/formats/perf_script/event_names.h"
#include "runtime/trace/formats/perf_script/task_lines.h"

namespace dtq::perf_script {
namespace {

using namespace kernel;

constexpr std::size_t max_inlined_frames = 1024;

// Their period is in nanoseconds.
bool is_clock(std::string_view name) {
  return name.starts_with("cpu-clock") || name.starts_with("task-clock");
}

std::uint64_t rate_of_period(Word period) {
  return period > 0 ? static_cast<std::uint64_t>((1'000'000'000 + (period / 2)) / period) : 0;
}

// Of "cpu-clock, , size = 128, { sample_period, sample_freq } = 4000, freq = 1, ...".
std::uint64_t rate_in_header(std::string_view event) {
  std::string_view rest = event;
  take_until(rest, "sample_freq } = ");
  const Word count = parse_as<Word>(take_while(rest, is_digit)).value_or(0);
  if (contains(rest, " freq = 1")) {
    return static_cast<std::uint64_t>(count);
  }
  return is_clock(event) ? rate_of_period(count) : 0;
}

// Whether perf record's own options, which end at its command, include -a or -C.
bool records_all_tasks(std::string_view command) {
  take_until(command, " record ");
  for (bool may_be_value = false; !command.empty();) {
    const std::string_view word = take_word(command);
    const bool is_option = word.starts_with('-');
    if (word == "--" || (!is_option && !may_be_value)) {
      return false;
    }
    const bool is_cluster = is_option && word.find_first_not_of("-agqNRTd") == std::string::npos;
    if ((is_cluster && contains(word, "a")) || word == "--all-cpus" || word.starts_with("-C")) {
      return true;
    }
    may_be_value = is_option && !is_cluster;
  }
  return false;
}

std::string_view first_line(std::string_view text) {
  return text.substr(0, text.find('\n'));
}

}  // namespace

void ScriptReader::share_work(std::size_t jobs) {
  ahead_.emplace(input(), jobs, [this](DecodedLines& lines) { lines.prepare(tracepoints_); });
}

std::optional<std::size_t> ScriptReader::find_decoded() {
  decoded_ = ahead_ ? ahead_->find() : Ahead::Found();
  return decoded_ ? std::optional<std::size_t>(decoded_.length) : std::nullopt;
}

const DecodedLines::Sample* ScriptReader::decoded_sample() const {
  return decoded_ ? decoded_.decoded->sample(decoded_.index) : nullptr;
}

// The sample's frames may go on into the next block.
void ScriptReader::keep_decoded_payload() {
  if (const DecodedLines::Sample* sample = decoded_sample()) {
    packed_ = sample->packed;
    payload_ = decoded_.decoded->payloads().substr(std::exchange(packed_.payload_start, 0),
                                                   packed_.payload_size);
  }
}

// Only for a frame that has nothing to settle but its own place.
bool ScriptReader::take_decoded_frame() {
  const auto frame = decoded_ ? decoded_.decoded->frame(decoded_.index) : std::nullopt;
  if (!frame || !has_room_for_frame() || !bare_line_.empty() || !inlined_.empty()) {
    return false;
  }
  has_seen_frames_ = true;
  address_ = address_.value_or(frame->address);
  stack_for(frame->is_in_kernel) += frame->text;
  return true;
}

bool ScriptReader::take_line(std::string_view line, EventStore& store) {
  if (!std::exchange(has_begun_, true)) {
    store.facts().is_system_wide = false;
  }
  if (line.empty()) {
    end_event(store);
    return true;
  }
  if (line.starts_with('\t') && (take_decoded_frame() || take_frame(line, store))) {
    return true;
  }
  if (line == "#" || line.starts_with("# ")) {
    take_comment(line, store);
    return true;
  }
  if (const DecodedLines::Sample* sample = decoded_sample()) {
    return take_sample(sample->text, sample->line, store);
  }
  if (const std::optional<SampleLine> sample = parse_sample_line(line)) {
    return take_sample(line, *sample, store);
  }
  // An editor may have turned a frame's tab into spaces.
  return (is_blank(line[0]) && take_frame(line, store)) || take_other(line, store);
}

void ScriptReader::take_comment(std::string_view line, EventStore& store) {
  if (take(line, "# arch : ")) {
    store.facts().machine = line;
  } else if (take(line, "# cmdline : ")) {
    store.facts().is_system_wide |= records_all_tasks(line);
  } else if (take(line, "# event : name = ") && rates_.size() < EventStore::max_kinds) {
    rates_[std::string(line.substr(0, line.find(", ")))] = rate_in_header(line);
  }
}

bool ScriptReader::take_other(std::string_view line, EventStore& store) {
  // -F srcline puts a line of its own after each frame, and -F srccode one that begins with a bar.
  const bool is_source = line.starts_with('|') || (line.starts_with("  ") && line.size() > 2 &&
                                                   !is_blank(line[2]) && !contains(line, ": "));
  if ((sample_ && is_source) || line.starts_with("PERF_RECORD_") || line == "Warning:" ||
      line.starts_with("Check IO/CPU overload")) {
    return true;
  }
  // perf says this on standard error, which may have been sent to the same file.
  if (line.starts_with("Processed ") && contains(line, " lost ")) {
    report_loss(Loss::events_lost, "perf lost some of its buffers", store, 0);
    return true;
  }
  end_event(store);
  const bool may_be_bare = !has_seen_sample_ || !store.facts().has_timestamps;
  if (!may_be_bare || !parse_bare_sample_line(line)) {
    return false;
  }
  bare_line_ = line;
  bare_line_number_ = line_number();
  return true;
}

bool ScriptReader::take_sample(std::string_view line, const SampleLine& sample, EventStore& store) {
  end_event(store);
  std::string_view record = trimmed(sample.rest);
  if (!sample.name.empty() || !take(record, "PERF_RECORD_")) {
    open(line, sample, store);
    keep_decoded_payload();
    return true;
  }
  note_sample(sample, store);
  if (take(record, "LOST")) {
    const std::uint64_t count = parse_as<std::uint64_t>(take_last_word(record)).value_or(0);
    report_loss(Loss::events_lost, "perf's buffer was full", store, count);
    return true;
  }
  SampleLine timed = sample;
  timed.event.time = last_time_;
  return take_task_line(timed, record, store);
}

void ScriptReader::note_sample(const SampleLine& sample, EventStore& store) {
  note_event();
  if (!std::exchange(has_seen_sample_, true)) {
    store.facts().has_timestamps = sample.has_time;
    if (sample.event.task.tid == unknown_id && sample.event.task_name != ":-1") {
      store.notice(Notice::remark(
          "no-thread-ids",
          "it has no thread ids, so all events share their self-> variables; print with `perf "
          "script -F +tid`"));
    }
  }
  if (sample.has_time && store.facts().has_timestamps) {
    refuse_differences(sample.event.time);
    last_time_ = sample.event.time;
  } else if (sample.has_time || store.facts().has_timestamps) {
    store.notice(Notice::remark(
        "times-missing",
        "only some samples have a time; the others take that of the one before them"));
  }
}

// perf sorts what it prints. With --deltatime the first time is 0, and nearly half go back.
void ScriptReader::refuse_differences(Time time) {
  constexpr std::uint64_t least_reversals = 8;
  if (timed_samples_++ == 0) {
    begins_at_zero_ = time == 0;
  }
  reversals_ += time < last_time_ ? 1 : 0;
  if (begins_at_zero_ && reversals_ >= least_reversals && reversals_ * 8 > timed_samples_) {
    throw Error("these times are the gaps between events; run `perf script` without --deltatime");
  }
}

void ScriptReader::open(std::string_view line, const SampleLine& sample, EventStore& store) {
  note_sample(sample, store);
  store.facts().is_system_wide |= sample.event.task.tid == 0;
  line_ = line;
  const auto move_view = [&](std::string_view& view) {
    view =
        view.empty() ? "" : std::string_view(line_).substr(view.data() - line.data(), view.size());
  };
  sample_ = sample;
  move_view(sample_->event.task_name);
  move_view(sample_->name);
  move_view(sample_->rest);
  sample_->event.time = last_time_;
}

bool ScriptReader::has_room_for_frame() const {
  return sample_ && stack_.size() + user_stack_.size() <= max_stack &&
         inlined_.size() < max_inlined_frames;
}

// Kernel frames come first.
std::string& ScriptReader::stack_for(bool is_in_kernel) {
  return is_in_kernel && user_stack_.empty() ? stack_ : user_stack_;
}

bool ScriptReader::take_frame(std::string_view line, EventStore& store) {
  const std::optional<Frame> frame = parse_frame(line);
  if (frame && !bare_line_.empty()) {
    const std::string bare_line = std::exchange(bare_line_, {});
    open(bare_line, *parse_bare_sample_line(bare_line), store);
  }
  if (!frame || !has_room_for_frame()) {
    return false;
  }
  has_seen_frames_ = true;
  add_frame(*frame);
  return true;
}

void ScriptReader::add_frame(const Frame& frame) {
  address_ = address_.value_or(frame.address);
  if (frame.is_inlined) {
    inlined_.emplace_back(frame.address, frame.symbol);
    return;
  }
  place_inlined_frames(frame);
  append_frame(stack_for(frame.is_in_kernel()), frame.module(), frame.symbol, frame.address);
}

// Inlined frames are in the file of the frame that follows them, if it has their address.
void ScriptReader::place_inlined_frames(const Frame& outer) {
  for (const auto& [address, symbol] : inlined_) {
    const Frame frame = {address, symbol, address == outer.address ? outer.file : ""};
    append_frame(stack_for(frame.is_in_kernel()), frame.module(), symbol, address);
  }
  inlined_.clear();
}

const ScriptReader::Destination& ScriptReader::destination_of(std::string_view name,
                                                              EventStore& store) {
  if (const auto found = destinations_.find(name); found != destinations_.end()) [[likely]] {
    return found->second;
  }
  // Where the samples do not name their event, the header may show that there is only one.
  const std::string_view known = name.empty() && rates_.size() == 1 ? rates_.begin()->first : name;
  const EventName parsed = known.empty() ? EventName{"", "sample"} : parse_event_name(known);
  Destination destination = {nullptr, parsed.group + ':' + parsed.name};
  if (!parsed.is_tracepoint) {
    destination.sample = &store.kind(parsed.group, parsed.name, Role::sample);
    if (const auto rate = rates_.find(known); rate != rates_.end()) {
      destination.sample->rate = rate->second;
    } else if (is_clock(known) && destination.sample->version == 0) {
      destination.sample->rate = rate_of_period(sample_->period.value_or(0));
    }
  }
  return destinations_.emplace(name, std::move(destination)).first->second;
}

void ScriptReader::add_sample(Kind& kind, EventStore& store) {
  std::string_view rest = sample_->rest;
  if (!address_) {
    std::optional<Frame> frame = take_last_frame(rest);
    if (!frame) {
      frame = parse_frame(std::exchange(rest, {}));
    }
    if (frame) {
      add_frame(*frame);
      place_inlined_frames({});
    }
  }
  Event& event = sample_->event;
  event.is_in_kernel = !stack_.empty();
  event.sampled_frame = first_line(event.is_in_kernel ? stack_ : user_stack_);

  std::array<Value, 3> values;
  std::size_t count = 0;
  const auto add_measure = [&](std::string_view name, std::optional<Word> number) {
    if (number) {
      values[count++] = {name, Value::Type::unsigned_integer, number, {}, true};
    }
  };
  add_measure("ip", address_);
  add_measure("addr", parse_word(take_word(rest), 16));
  add_measure("period", sample_->period);
  store.add(kind, event, std::span(values).first(count));
}

void ScriptReader::end_event(EventStore& store) {
  if (!std::exchange(bare_line_, {}).empty()) {
    skip_line(bare_line_number_, store);
  }
  if (!sample_) {
    return;
  }
  place_inlined_frames({});
  if (address_) {
    sample_->event.stack = stack_;
    sample_->event.user_stack = user_stack_;
  }
  const Destination& destination = destination_of(sample_->name, store);
  if (destination.sample != nullptr) {
    add_sample(*destination.sample, store);
  } else if (destination.tracepoint != sample_->name ||
             !tracepoints_.add(packed_, payload_, sample_->event, store)) {
    tracepoints_.add(destination.tracepoint, tracepoint_text(sample_->rest), sample_->event, store);
  }
  packed_ = {};
  sample_.reset();
  address_.reset();
  stack_.clear();
  user_stack_.clear();
}

// A call chain ends with an empty line, so a sample that has one is not held up.
void ScriptReader::rest(EventStore& store) {
  if (!has_seen_frames_ && bare_line_.empty()) {
    end_event(store);
  }
}

}  // namespace dtq::perf_script
