// pprof's profile.proto. Its fields come in any order, and Go writes the strings last. So the file
// is read twice: when it is opened for all but the samples, and when the plan is known for those.
#include "runtime/trace/formats/pprof/pprof_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runtime/trace/formats/pprof/code_tables.h"
#include "runtime/trace/formats/pprof/messages.h"
#include "runtime/trace/formats/profiles/profile_reader.h"

namespace dtq {
namespace pprof {
namespace {

using documents::Damage;
using documents::ProtoField;

// Of values and of labels, each.
constexpr std::size_t max_fields = 1024;

std::uint64_t bit_of(std::size_t value) {
  return std::uint64_t{1} << std::min<std::size_t>(value, 63);
}

bool is_message(std::uint32_t tag) {
  return tag < string_table_tag || tag == period_type_tag;
}

// The messages of Perfetto's and OpenTelemetry's files have the tag of a sample's type, but hold
// more than its two numbers.
bool is_value_type(std::string_view message) {
  for (bool is_cut = false; !message.empty();) {
    const std::optional<ProtoField> field = documents::take_from_head(message, is_cut);
    if (!field || field->type != protozero::pbf_wire_type::varint || field->tag > 2) {
      return false;
    }
  }
  return true;
}

bool belongs_in_profile(const ProtoField& field) {
  const bool has_bytes = is_message(field.tag) || field.tag == string_table_tag;
  if (field.tag == sample_type_tag || field.tag == period_type_tag) {
    return field.has_bytes() && is_value_type(field.bytes);
  }
  // Every other message begins with a number or a list of them.
  if (is_message(field.tag) && !field.bytes.empty() && field.bytes[0] > '\x1a') {
    return false;
  }
  return field.tag <= last_tag &&
         (field.has_bytes() ? has_bytes || field.tag == comment_tag
                            : !has_bytes && field.type == protozero::pbf_wire_type::varint);
}

// There is no magic number. No text has the bytes of a sample's type, or of the empty string with
// which the table begins.
bool recognises(std::string_view head, bool is_whole) {
  constexpr std::size_t enough = 16;
  std::size_t fields = 0;
  bool has_sign = false;
  for (bool is_cut = false; fields < enough; ++fields) {
    const std::optional<ProtoField> field = documents::take_from_head(head, is_cut);
    if (is_cut) {
      return is_whole && has_sign && fields >= 2;
    }
    if (!field || !belongs_in_profile(*field)) {
      return false;
    }
    has_sign |= field->tag == string_table_tag ? field->bytes.empty()
                                               : is_message(field->tag) && !field->bytes.empty();
  }
  return has_sign;
}

class PprofReader final : public profiles::ProfileReader {
 public:
  PprofReader(Input input, const SourceContext& context)
      : ProfileReader(std::move(input), context, "pprof profile") {
    source().mark();
    survey();
    tables_.name_frames();
    choose_values();
    offer_probes();
    source().rewind();
    source().unmark();
  }

 private:
  struct ValueType {
    std::uint64_t name = 0;
    std::uint64_t unit = 0;
    const Column* column = nullptr;
  };
  // Of one value, over all the samples.
  struct Total {
    Wide sum = 0;
    bool has_negative = false;
    // A bit for each value that some sample has without this one. Those past the 64th share.
    std::uint64_t others_without_it = 0;
  };
  struct LabelKey {
    bool has_texts = false;
    const Column* column = nullptr;
  };

  void survey() {
    try {
      for (end_ = source().offset(); const auto field = documents::read_field(source());
           end_ = source().offset()) {
        survey_field(*field);
      }
      if (!tables_.has_all_strings()) {
        throw documents::Cut("the file ends early");
      }
    } catch (const Damage& damage) {
      if (!has_names()) {
        documents::refuse(damage, source(), end_, "its names do not come before that");
      }
      documents::report_damage(damage, source(), end_, report());
    }
  }

  bool has_names() const {
    return tables_.has_string(0) && std::ranges::all_of(values_, [&](const ValueType& value) {
             return tables_.has_string(value.name);
           });
  }

  void survey_field(const ProtoField& field) {
    if (field.tag == sample_tag) {
      survey_sample(field.bytes);
    } else if (field.tag == sample_type_tag) {
      add_value_type(field.bytes);
    } else if (field.tag == period_type_tag) {
      period_unit_ = numbers_of<2>(field.bytes)[1];
    } else if (field.tag == period_tag) {
      period_ = field.number;
    } else if (field.tag == default_sample_type_tag) {
      default_value_ = field.number;
    } else if (field.tag == time_nanos_tag && std::exchange(has_start_time_, true)) {
      throw Error(
          fmt::format("{} is several profiles joined together; give each of them a -r of its own",
                      contents.name));
    } else {
      tables_.add(field);
    }
  }

  void add_value_type(std::string_view message) {
    if (values_.size() == max_fields) {
      throw Error(fmt::format("{} has over {} values in each sample", contents.name, max_fields));
    }
    const auto [name, unit] = numbers_of<2>(message);
    values_.push_back({name, unit});
    tables_.expect_string(std::max(name, unit));
  }

  // A damaged sample is told of by the second reading.
  void survey_sample(std::string_view message) {
    if (!read_sample(message, false) || sample_.values.size() > max_fields) {
      return;
    }
    totals_.resize(std::max(totals_.size(), sample_.values.size()));
    std::uint64_t present = 0;
    for (std::size_t i = 0; i < sample_.values.size(); ++i) {
      present |= sample_.values[i] != 0 ? bit_of(i) : 0;
    }
    for (std::size_t i = 0; i < sample_.values.size(); ++i) {
      totals_[i].others_without_it |= sample_.values[i] == 0 ? present : 0;
      totals_[i].sum += sample_.values[i];
      totals_[i].has_negative |= sample_.values[i] < 0;
    }
    for (const Label& label : sample_.labels) {
      labels_[label.key].has_texts |= label.text != 0;
      tables_.expect_string(std::max(label.key, label.text));
    }
    if (labels_.size() > max_fields) {
      throw Error(fmt::format("{} has over {} different labels", contents.name, max_fields));
    }
  }

  bool read_sample(std::string_view message, bool wants_locations) {
    try {
      sample_.read(message, wants_locations);
      return true;
    } catch (const Damage&) {
      return false;
    }
  }

  // As in pprof, the weight is the default value or else the last. But Pyroscope lists every kind
  // of value that it knows, the main one first, and leaves the others 0.
  void choose_weight() {
    const auto is_used = [](const Total& total) { return total.sum != 0 || total.has_negative; };
    const auto first_used = std::ranges::find_if(totals_, is_used);
    weight_ = is_used(totals_.back()) || first_used == totals_.end() ? values_.size() - 1
                                                                     : first_used - totals_.begin();
    for (std::size_t i = values_.size(); i-- > 0;) {
      const std::string_view name = tables_.string(values_[i].name);
      weight_ = !name.empty() && name == tables_.string(default_value_) ? i : weight_;
    }
  }

  // A heap profile has no count of samples: its numbers of objects are scaled estimates. Nor has a
  // difference of two profiles, whose numbers can be negative. A number of samples that is 0 where
  // there is weight counts something else.
  void choose_values() {
    totals_.resize(values_.size());
    if (values_.empty()) {
      return;
    }
    choose_weight();
    for (std::size_t i = values_.size(); i-- > 0;) {
      const std::string_view name = tables_.string(values_[i].name);
      if ((name.ends_with("samples") || name.ends_with("sample")) && !totals_[i].has_negative &&
          (i == weight_ || (totals_[i].others_without_it & bit_of(*weight_)) == 0)) {
        count_ = i;
      }
    }
  }

  std::uint64_t rate() const {
    constexpr std::uint64_t second = 1'000'000'000;
    const bool is_timed = count_ && period_ > 1 && tables_.string(period_unit_) == "nanoseconds";
    return is_timed ? (second + (period_ / 2)) / period_ : 0;
  }

  void offer_probes() {
    const std::uint32_t type = writer().offer_samples(count_ ? totals_[*count_].sum : 0, rate());
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const std::string_view name = tables_.string(values_[i].name);
      // That field is there already.
      if (i != count_ || name != "samples") {
        values_[i].column = &writer().offer_field(type, name, FieldType::int64);
      }
    }
    for (auto& [key, label] : labels_) {
      label.column = &writer().offer_field(type, tables_.string(key),
                                           label.has_texts ? FieldType::string : FieldType::int64);
    }
  }

  bool read_next(EventBlock& events) override {
    const std::uint64_t offset = source().offset();
    const std::optional<ProtoField> field =
        offset < end_ ? documents::read_field(source()) : std::nullopt;
    if (!field || field->tag != sample_tag) {
      return field.has_value();
    }
    if (!std::exchange(has_named_thread_, true)) {
      profiles::SampleWriter::name_thread({}, tables_.program(), 0, events);
    }
    if (read_sample(field->bytes, true) && sample_.values.size() == values_.size()) {
      add_record(events);
    } else {
      documents::report_damage(Damage("a sample that lacks the profile's values"), source(), offset,
                               report(), 1);
    }
    return true;
  }

  void add_record(EventBlock& events) {
    spell_stack();
    profiles::Sample record = {.stack = stack_.text()};
    if (count_) {
      record.count = sample_.values[*count_];
    }
    if (weight_) {
      record.weight = sample_.values[*weight_];
      record.unit = weight_ == count_ ? record.unit : tables_.string(values_[*weight_].unit);
    }
    if (writer().add_sample(record, events)) {
      add_values(events);
      add_labels(events);
    }
  }

  void spell_stack() {
    stack_.begin(writer().wants_stacks());
    for (std::size_t i = 0; i < sample_.locations.size() && !stack_.is_done(); ++i) {
      if (!tables_.spell(sample_.locations[i], stack_) &&
          !std::exchange(has_told_of_frames_, true)) {
        contents.notice(report(),
                        Notice::gap("frames-missing",
                                    "it refers to locations that it lacks; they are [unknown]"));
      }
    }
  }

  void add_values(EventBlock& events) const {
    for (std::size_t i = 0; i < values_.size(); ++i) {
      if (values_[i].column != nullptr && *values_[i].column) {
        events.add_field(*values_[i].column, sample_.values[i]);
      }
    }
  }

  // Of several labels with one key, the first counts.
  void add_labels(EventBlock& events) const {
    for (const auto& [key, known] : labels_) {
      if (!*known.column) {
        continue;
      }
      const auto label = std::ranges::find(sample_.labels, key, &Label::key);
      if (label == sample_.labels.end()) {
        continue;
      }
      if (!known.has_texts) {
        events.add_field(*known.column, label->number);
      } else if (label->text == 0 && (label->number != 0 || label->unit != 0)) {
        events.add_field(*known.column, fmt::to_string(label->number));
      } else {
        events.add_field(*known.column, tables_.string(label->text));
      }
    }
  }

  CodeTables tables_;
  std::vector<ValueType> values_;
  std::vector<Total> totals_;
  // By the place of the key's string.
  std::map<std::uint64_t, LabelKey> labels_;
  std::uint64_t period_ = 0;
  std::uint64_t period_unit_ = 0;
  std::uint64_t default_value_ = 0;
  bool has_start_time_ = false;
  // Where the last whole field ends.
  std::uint64_t end_ = 0;
  // The values that are the count and the weight of a record.
  std::optional<std::size_t> count_;
  std::optional<std::size_t> weight_;

  Sample sample_;
  profiles::StackText stack_;
  bool has_named_thread_ = false;
  bool has_told_of_frames_ = false;
};

std::unique_ptr<Reader> open(Input input, const SourceContext& context) {
  return std::make_unique<PprofReader>(std::move(input), context);
}

}  // namespace
}  // namespace pprof

Format pprof_format() {
  return {"pprof", pprof::recognises, pprof::open};
}

}  // namespace dtq
