#include "runtime/trace/formats/perf_script/script_reader.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <deque>

#include "runtime/base/error.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/kernel/event_writer.h"
#include "runtime/trace/formats/perf_data/event_names.h"
#include "runtime/trace/formats/perf_script/task_lines.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/counters.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/event_kinds.h"
#include "runtime/trace/model/notice.h"

namespace dtq::perf_script {
namespace {

using namespace kernel;

constexpr std::size_t max_inlined_frames = 1024;
// So many samples show whether their times are only the gaps between them.
constexpr std::uint64_t times_to_doubt = 1024;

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

std::unique_ptr<EventDecoder> ScriptDecoder::copy(Input& input, TraceReport& report) const {
  auto copy = std::make_unique<ScriptDecoder>(*this, input, report);
  copy->habits_ = habits_;
  return copy;
}

bool ScriptDecoder::follow(const EventDecoder& copy, const EventBlock& /*events*/) {
  last_time_ = static_cast<const ScriptDecoder&>(copy).last_time_;
  return true;
}

std::optional<Time> ScriptDecoder::time_of_event(std::string_view line) const {
  const bool may_be_other = line.starts_with('\t') || line.starts_with('#');
  const std::optional<SampleLine> sample = may_be_other ? std::nullopt : parse_sample_line(line);
  return sample ? std::optional(sample->event.time) : std::nullopt;
}

bool ScriptDecoder::take_line(std::string_view line) {
  if (line.empty()) {
    end_event();
    return true;
  }
  if (line.starts_with('\t') && take_frame(line)) {
    return true;
  }
  if (line == "#" || line.starts_with("# ")) {
    take_comment(line);
    return true;
  }
  if (OwnLine& own = spare_line(); parse_sample_line(line, own.sample, &leaders())) {
    return take_sample(own.keep(line));
  }
  // An editor may have turned a frame's tab into spaces.
  return (is_blank(line[0]) && take_frame(line)) || take_other(line);
}

void ScriptDecoder::take_comment(std::string_view line) {
  if (take(line, "# arch : ")) {
    Contents& contents = writer().learn();
    if (!contents.is_architecture_given) {
      contents.info.architecture = line;
    }
  } else if (take(line, "# cmdline : ")) {
    note_system_wide(records_all_tasks(line));
  } else if (take(line, "# event : name = ") && rates_.size() < EventWriter::max_types) {
    writer().note_lesson();
    rates_[std::string(line.substr(0, line.find(", ")))] = rate_in_header(line);
  }
}

bool ScriptDecoder::take_other(std::string_view line) {
  // -F srcline puts a line of its own after each frame, and -F srccode one that begins with a bar.
  const bool is_source = line.starts_with('|') || (line.starts_with("  ") && line.size() > 2 &&
                                                   !is_blank(line[2]) && !contains(line, ": "));
  if ((sample_ != nullptr && is_source) || line.starts_with("PERF_RECORD_") || line == "Warning:" ||
      line.starts_with("Check IO/CPU overload")) {
    return true;
  }
  // perf says this on standard error, which may have been sent to the same file.
  if (line.starts_with("Processed ") && contains(line, " lost ")) {
    report_loss(Loss::events_lost, "perf lost some of its buffers", 0);
    return true;
  }
  end_event();
  const bool may_be_bare = !has_seen_event() || !habits_.has_timestamps;
  if (!may_be_bare || !parse_bare_sample_line(line)) {
    return false;
  }
  bare_line_ = line;
  bare_line_number_ = input()->lines();
  return true;
}

SampleLine& ScriptDecoder::OwnLine::keep(std::string_view line) {
  text.clear();
  text.append(line);
  for (std::string_view* part : {&sample.event.task_name, &sample.name, &sample.rest}) {
    *part = {text.data() + (part->empty() ? 0 : part->data() - line.data()), part->size()};
  }
  return sample;
}

bool ScriptDecoder::take_sample(SampleLine& sample) {
  end_event();
  std::string_view record = sample.name.empty() ? trimmed(sample.rest) : "";
  if (!take(record, "PERF_RECORD_")) {
    open(sample);
    return true;
  }
  note_sample(sample);
  if (take(record, "LOST")) {
    const std::uint64_t count = parse_as<std::uint64_t>(take_last_word(record)).value_or(0);
    report_loss(Loss::events_lost, "perf's buffer was full", count);
    return true;
  }
  note_system_wide(record.starts_with("SWITCH_CPU_WIDE"));
  sample.event.time = last_time_;
  return take_task_line(sample, record, writer());
}

void ScriptDecoder::note_system_wide(bool is_so) {
  if (is_so && !habits_.is_system_wide) {
    writer().learn().tasks.is_system_wide = habits_.is_system_wide = true;
  }
}

void ScriptDecoder::note_first_sample(const SampleLine& sample) {
  note_event();
  writer().learn().info.has_timestamps = habits_.has_timestamps = sample.has_time;
  habits_.times_in_doubt = sample.event.time == 0 ? times_to_doubt : 0;
  if (sample.event.tid == unknown_id && sample.event.task_name != ":-1") {
    writer().notice(Notice::remark(
        "no-thread-ids",
        "it has no thread ids, so all events share their self-> variables; print with `perf "
        "script -F +tid`"));
  }
}

void ScriptDecoder::note_sample(const SampleLine& sample) {
  if (!has_seen_event()) {
    note_first_sample(sample);
  }
  if (sample.has_time && habits_.has_timestamps) {
    refuse_differences(sample.event.time);
    last_time_ = sample.event.time;
  } else if (sample.has_time || habits_.has_timestamps) {
    writer().note_lesson();
    writer().notice(Notice::remark(
        "times-missing",
        "only some samples have a time; the others take that of the one before them"));
  }
}

// perf sorts what it prints. With --deltatime the first time is 0, and nearly half go back.
void ScriptDecoder::refuse_differences(Time time) {
  constexpr std::uint64_t least_reversals = 8;
  if (habits_.times_in_doubt == 0 || time == 0) {
    return;
  }
  writer().note_lesson();
  const std::uint64_t seen = times_to_doubt - --habits_.times_in_doubt;
  reversals_ += time < last_time_ ? 1 : 0;
  if (reversals_ >= least_reversals && reversals_ * 8 > seen) {
    throw Error("these times are the gaps between events; run `perf script` without --deltatime");
  }
}

void ScriptDecoder::open(SampleLine& sample) {
  note_sample(sample);
  note_system_wide(sample.event.tid == 0);
  sample.event.time = last_time_;
  sample_ = &sample;
}

// Kernel frames come first.
std::string& ScriptDecoder::stack_for(bool is_in_kernel) {
  return is_in_kernel && user_stack_.empty() ? stack_ : user_stack_;
}

bool ScriptDecoder::take_frame(std::string_view line) {
  const std::optional<Frame> frame = parse_frame(line);
  if (frame && !bare_line_.empty()) {
    const std::string bare_line = std::exchange(bare_line_, {});
    spare_line().sample = *parse_bare_sample_line(bare_line);
    open(spare_line().keep(bare_line));
  }
  if (!frame || sample_ == nullptr || stack_.size() + user_stack_.size() > max_stack ||
      inlined_.size() >= max_inlined_frames) {
    return false;
  }
  learn(habits_.has_frames);
  add_frame(*frame);
  return true;
}

void ScriptDecoder::add_frame(const Frame& frame) {
  address_ = address_.value_or(frame.address);
  if (frame.is_inlined) {
    inlined_.emplace_back(frame.address, frame.symbol);
    return;
  }
  place_inlined_frames(frame);
  append_frame(stack_for(frame.is_in_kernel()), frame.module(), frame.symbol, frame.address);
}

// Inlined frames are in the file of the frame that follows them, if it has their address.
void ScriptDecoder::place_inlined_frames(const Frame& outer) {
  for (const auto& [address, symbol] : inlined_) {
    const Frame frame = {address, symbol, address == outer.address ? outer.file : ""};
    append_frame(stack_for(frame.is_in_kernel()), frame.module(), symbol, address);
  }
  inlined_.clear();
}

// A hybrid CPU has a `cycles` for each kind of core. Once a clock is chosen, only its like join it.
void ScriptDecoder::choose_clock() {
  is_choosing_clock_ = true;
  std::deque<EventType>& types = writer().learn().types;
  const auto fitness = [&](const auto& clock) {
    return perf::fitness_as_clock(types[clock.first].name.name);
  };
  const auto best = std::ranges::max_element(clocks_, {}, [&](const auto& clock) {
    return std::pair(types[clock.first].clock_rate.has_value(), fitness(clock));
  });
  for (const auto& clock : clocks_) {
    if (fitness(clock) == fitness(*best)) {
      types[clock.first].clock_rate = best->second;
    }
  }
}

// The text tells neither an event's modes nor whether its period is fixed.
std::uint32_t ScriptDecoder::add_sample_type(const EventName& name, std::string_view spelling) {
  EventType type = {.role = EventType::Role::sample, .name = {"event", name.group, "", name.name}};
  const auto counter = std::ranges::find(
      counter_events(), name.name == "faults" ? "page-faults" : name.name, &CounterEvent::name);
  if (counter != counter_events().end()) {
    type.counter = {counter->type, counter->config, true, true, 0};
  }
  const std::uint32_t number = writer().add_type(std::move(type));
  if (perf::fitness_as_clock(name.name) > 0) {
    const auto told = rates_.find(spelling);
    const std::uint64_t own = is_clock(spelling) ? rate_of_period(sample_->period.value_or(0)) : 0;
    clocks_.try_emplace(number, told != rates_.end() ? told->second : own);
  }
  if (is_choosing_clock_) {
    choose_clock();
  }
  return number;
}

ScriptDecoder::Destination& ScriptDecoder::destination_of(std::string_view name) {
  if (const auto found = habits_.destinations.find(name); found != habits_.destinations.end())
      [[likely]] {
    return found->second;
  }
  writer().note_lesson();
  // Where the samples do not name their event, the header may show that there is only one.
  const std::string_view known = name.empty() && rates_.size() == 1 ? rates_.begin()->first : name;
  const EventName parsed = known.empty() ? EventName{"", "sample"} : parse_event_name(known);
  const std::uint32_t type = parsed.is_tracepoint
                                 ? tracepoints().type_of(parsed.group + ':' + parsed.name, writer())
                                 : add_sample_type(parsed, known);
  return habits_.destinations[std::string(name)] = {type, parsed.is_tracepoint};
}

void ScriptDecoder::add_sample(Destination& destination) {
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
  Occurrence& event = sample_->event;
  event.number = destination.type;
  event.flags |= stack_.empty() ? 0 : in_kernel_mode;
  constexpr std::array names = {"ip", "addr", "period"};
  const std::array<std::optional<Word>, 3> words = {address_, parse_word(take_word(rest), 16),
                                                    sample_->period};
  for (const Measure measure : {measure_ip, measure_addr, measure_period}) {
    if (!words[measure]) {
      event.missing |= 1U << measure;
    } else if ((destination.missing >> measure & 1) != 0) {
      EventType& type = writer().learn().types[destination.type];
      type.measures.insert(type.measures.end(), type.has_measure(measure) ? 0 : 1,
                           {names[measure], measure});
    }
  }
  destination.missing &= event.missing;
  writer().add(counter_sampled, event,
               {words[0].value_or(0), words[1].value_or(0), words[2].value_or(0)},
               {{sampled_frame_part, first_line(stack_.empty() ? user_stack_ : stack_)}});
}

void ScriptDecoder::end_event() {
  if (!bare_line_.empty()) {
    bare_line_.clear();
    skip_line(bare_line_number_);
  }
  if (sample_ == nullptr) {
    return;
  }
  if (address_) {
    place_inlined_frames({});
    sample_->event.stack = stack_;
    sample_->event.user_stack = user_stack_;
  }
  if (Destination& destination = destination_of(sample_->name); destination.is_tracepoint) {
    tracepoints().add(destination.type, tracepoint_text(sample_->rest), sample_->event, writer());
  } else {
    add_sample(destination);
  }
  sample_ = nullptr;
  address_.reset();
  stack_.clear();
  user_stack_.clear();
}

}  // namespace dtq::perf_script
