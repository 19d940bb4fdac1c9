#include "runtime/trace/formats/profiles/sample_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "runtime/abi/stack_text.h"
#include "runtime/base/error.h"
#include "runtime/trace/formats/records/field_table.h"
#include "runtime/trace/formats/records/value.h"
#include "runtime/trace/model/frame_address.h"
#include "runtime/trace/model/probe_filter.h"

namespace dtq::profiles {
namespace {

// The rows that one event makes have about this much text at most, and are no more than so many.
constexpr std::size_t most_text = std::size_t{256} << 10;
constexpr std::uint64_t most_rows = 1024;

std::optional<Word> parse_default(const Field& field, const std::string& text) {
  if (field.type == FieldType::string) {
    return std::nullopt;
  }
  const records::Value value = {records::Value::Kind::bare, text};
  if (const std::optional<double> real = records::to_real(value);
      real && field.type == FieldType::real) {
    return word_of(*real);
  }
  const std::optional<records::Number> number = records::to_number(value);
  if (!number || !number->is_exact || !number->fits<Word>()) {
    throw Error(fmt::format("`{}` is a number, so its --default cannot be `{}`", field.name, text));
  }
  return static_cast<Word>(number->value);
}

}  // namespace

SampleWriter::SampleWriter(Contents& contents, const SourceContext& context)
    : contents_(&contents),
      catalogue_(&context.catalogue),
      report_(&context.report),
      rules_(or_defaults(context.read_options).field_rules) {}

std::uint32_t SampleWriter::offer_type(EventType type, Signature signature) {
  const auto number = static_cast<std::uint32_t>(contents_->types.size());
  type.signature = signatures_[number] = catalogue_->add_signature(std::move(signature));
  fallbacks_.resize(number + 1);
  contents_->types.push_back(std::move(type));
  contents_->has_user_stacks = true;
  return number;
}

std::uint32_t SampleWriter::offer_event(std::string name) {
  return offer_type({.role = EventType::Role::record, .name = {"event", "", "", std::move(name)}},
                    {.fields = {{"ustack", FieldType::string}}});
}

std::uint32_t SampleWriter::offer_samples(Wide total, std::uint64_t rate) {
  const std::uint32_t record = offer_event("sample");
  record_type_ = record;
  of_record_ = {&offer_field(record, "samples", FieldType::int64),
                &offer_field(record, "weight", FieldType::int64),
                &offer_field(record, "unit", FieldType::string)};
  profile_type_ =
      offer_type({.role = EventType::Role::sample, .fires_event = false, .clock_rate = rate}, {});
  of_profile_ = {nullptr, &offer_field(profile_type_, "weight", FieldType::int64),
                 &offer_field(profile_type_, "unit", FieldType::string)};
  has_too_many_ = total > max_samples;
  return record;
}

const Column& SampleWriter::offer_field(std::uint32_t type, std::string_view key,
                                        FieldType field_type) {
  const std::string name = "args->" + records::path_of_key(key);
  Field field = {name, field_type};
  for (int twin = 2; signatures_[type]->find(field.name) != nullptr; ++twin) {
    field.name = fmt::format("{}_{}", name, twin);
  }
  signatures_[type]->fields.push_back(field);
  return fields_.emplace_back(OfferedField{type, std::move(field)}).column;
}

// The Want of a sample does not tell them.
ColumnMask SampleWriter::columns_of(std::uint32_t type, const CapturePlan& plan) const {
  const std::optional<std::uint64_t> rate = contents_->types[type].clock_rate;
  if (!rate) {
    return contents_->types[type].want.columns;
  }
  const Probe probe = {
      {"profile", "", "", rate == 0 ? "profile-samples" : fmt::format("profile-{}", *rate)},
      nullptr,
      rate};
  return ProbeFilter(*catalogue_, plan).wanted_of(probe).columns;
}

void SampleWriter::bind(OfferedField& offered, const CapturePlan& plan) {
  const Field& field = offered.field;
  const Column column = plan.column(field);
  if ((column.mask() & columns_of(offered.type, plan)) == 0) {
    return;
  }
  offered.column = column;
  if (field.type == FieldType::string) {
    fallbacks_[offered.type].push_back({column, std::nullopt, ""});
  }
  for (const FieldRule& rule : rules_) {
    if (rule.fallback && "args->" + records::path_of_name(rule.field) == field.name) {
      fallbacks_[offered.type].push_back(
          {column, parse_default(field, *rule.fallback), *rule.fallback});
    }
  }
}

void SampleWriter::start(const CapturePlan& plan) {
  for (const auto& [type, signature] : signatures_) {
    wants_stacks_ |= (plan.string_column("ustack").mask() & columns_of(type, plan)) != 0;
  }
  for (OfferedField& offered : fields_) {
    bind(offered, plan);
  }
  if (!has_too_many_ || !contents_->types[profile_type_].want.is_wanted) {
    return;
  }
  if (!*of_profile_.weight) {
    throw Error(fmt::format(
        "{} stands for over {} million samples, too many for profile-N to fire on each; add them "
        "up with `event:::sample {{ @[ustack()] = sum(args->samples); }}`",
        contents_->name, max_samples / 1'000'000));
  }
  contents_->notice(*report_,
                    Notice::remark("samples-weighed",
                                   "it stands for over {} million samples, so profile-N fires once "
                                   "for each record, and args->weight is the whole record's",
                                   max_samples / 1'000'000));
}

bool SampleWriter::is_wanted(std::uint32_t type) const {
  return contents_->types[type].want.is_wanted ||
         (type == record_type_ && contents_->types[profile_type_].want.is_wanted);
}

void SampleWriter::name_thread(TaskId task, std::string_view name, Time time, EventBlock& events) {
  events.add({.time = time, .pid = task.pid, .tid = task.tid, .kind = task_found});
  events.add_part({text_part, name.empty() ? "<unknown>" : name});
}

bool SampleWriter::add_event(std::uint32_t type, Time time, TaskId task, std::string_view stack,
                             EventBlock& events) {
  events.observe(time);
  if (!contents_->types[type].want.is_wanted) {
    events.skipped_types.add(type);
    return false;
  }
  events.add(
      {.time = time, .pid = task.pid, .tid = task.tid, .number = type, .kind = record_logged});
  if (wants_stacks_) {
    events.add_part({user_frames_part, stack});
  }
  for (const auto& [column, number, text] : fallbacks_[type]) {
    if (number) {
      events.add_field(column, number);
    } else {
      events.add_field(column, text);
    }
  }
  return true;
}

bool SampleWriter::add_sample(const Sample& sample, EventBlock& events) {
  due_ = sample;
  due_.count = has_too_many_ ? std::min<std::uint64_t>(sample.count, 1) : sample.count;
  if (!contents_->types[profile_type_].want.is_wanted) {
    events.skipped_types.add(profile_type_, std::exchange(due_.count, 0));
  }
  if (!add_event(*record_type_, sample.time, sample.task, sample.stack, events)) {
    return false;
  }
  if (*of_record_.samples) {
    events.add_field(*of_record_.samples, static_cast<Word>(sample.count));
  }
  if (*of_record_.weight) {
    events.add_field(*of_record_.weight, sample.weight);
  }
  if (*of_record_.unit) {
    events.add_field(*of_record_.unit, sample.unit);
  }
  return true;
}

Word SampleWriter::address_of(std::string_view frame) {
  if (const auto found = addresses_.find(frame); found != addresses_.end()) {
    return found->second;
  }
  return addresses_.emplace(frame, first_frame_address + addresses_.size()).first->second;
}

// One event stands for many firings of one weight. Where the record's weight does not divide
// evenly, its last samples weigh one more, so that the sum is exact.
void SampleWriter::add_firings(EventBlock& events) {
  const auto count = static_cast<Word>(due_.count);
  const Word weight = due_.weight / count;
  const std::uint64_t room =
      wants_stacks_ ? std::clamp(most_text / (due_.stack.size() + 1), 1UL, most_rows) : most_rows;
  const Word times = std::min<Word>(count - std::abs(due_.weight % count), static_cast<Word>(room));
  due_.count -= times;
  due_.weight -= times * weight;

  std::string_view callers = due_.stack;
  const std::string_view frame = take_frame(callers);
  events.add({.time = due_.time,
              .pid = due_.task.pid,
              .tid = due_.task.tid,
              .number = profile_type_,
              .kind = counter_sampled},
             {address_of(frame), 0, times});
  events.add_part({sampled_frame_part, frame});
  if (wants_stacks_) {
    events.add_part({user_frames_part, due_.stack});
  }
  if (*of_profile_.weight) {
    events.add_field(*of_profile_.weight, weight);
  }
  if (*of_profile_.unit) {
    events.add_field(*of_profile_.unit, due_.unit);
  }
}

}  // namespace dtq::profiles
