// A script can be compiled only when all names and fields are known, and a span can fire only when
// its parent is. So the whole file is read when it is opened, and its spans wait on disk.
#include "runtime/trace/formats/spans/span_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "runtime/base/error.h"
#include "runtime/base/input/cursor.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/input/spill_file.h"
#include "runtime/base/spelling.h"
#include "runtime/base/text_hash.h"
#include "runtime/trace/formats/records/field_columns.h"
#include "runtime/trace/formats/records/schema.h"
#include "runtime/trace/formats/spans/span_tree.h"
#include "runtime/trace/model/span_step.h"

namespace dtq::spans {
namespace {

constexpr std::size_t block_size = std::size_t{256} << 10;

// On disk, a span is this, its trace and its id, and then its attributes.
struct StoredSpan {
  std::uint64_t offset;
  Time start;
  Time duration;
  std::uint32_t type;
  std::uint32_t track;
  std::uint32_t attributes;
  std::uint32_t has_failed;
};

// Its text follows.
struct StoredAttribute {
  records::FieldId field;
  std::uint32_t kind;
};

void append_counted(ByteBuffer& buffer, std::string_view text) {
  buffer.append_plain(static_cast<std::uint32_t>(text.size()));
  buffer.append(text);
}

std::string_view take_counted(Cursor& cursor) {
  return cursor.take(cursor.u32());
}

// Some programs write ids in capitals. Unlike lower_case(), this keeps the string's memory.
void set_lower_case(std::string& lowered, std::string_view id) {
  lowered.resize(id.size());
  std::ranges::transform(id, lowered.data(),
                         [](char c) { return static_cast<char>(is_upper(c) ? c | 0x20 : c); });
}

Signature signature() {
  Signature signature = span_signature();
  signature.fields.insert(signature.fields.end(), {{"args[0]->trace", FieldType::string},
                                                   {"args[0]->parent"},
                                                   {"args[0]->root"},
                                                   {"args[0]->depth"},
                                                   {"args[0]->failed"}});
  return signature;
}

class SpanReader final : public Reader, public EventDecoder, private SpanSink {
 public:
  SpanReader(Input& input, const SourceContext& context, std::string format, const ReadSpans& read)
      : report_(context.report),
        schema_(context.catalogue, table_, or_defaults(context.read_options), signature()),
        stored_("keep the spans of " + input.name()) {
    contents.name = input.name();
    contents.info = {.format = std::move(format), .has_timestamps = true, .wall_clock_offset = 0};
    read(input, *this, report_);
    if (input.damage()) {
      report_.add_loss(Loss::input_truncated, input.name(), "", *input.damage(), 0);
    }
    refuse_if_all_is_lost();
    store_block();
    schema_.publish();
  }

  EventDecoder& decoder() override { return *this; }

  std::string advice(std::string_view missing) const override {
    return missing == "span" || missing.starts_with("args")
               ? ""
               : "such a trace has only span:::begin and span:::end, with attributes as args->NAME";
  }

  bool discover(const ProbeName& pattern) override {
    for (const records::RecordType& type : types_) {
      const auto [opening, closing] = span_probes(contents.types[type.number]);
      if (pattern_matches(pattern, opening) || pattern_matches(pattern, closing)) {
        schema_.mark_named(type.kind);
      }
    }
    if (pattern == ProbeName() && notes_ > 0) {
      contents.notice(report_,
                      Notice::remark("span-events-unread", "{} within spans fired no probe",
                                     counted(notes_, "event")));
    }
    return false;
  }

  void discover_field(std::string_view path) override {
    if (schema_.table_path(path)) {
      schema_.settle(path, false);
    }
  }

  void start(const CapturePlan& plan) override {
    schema_.close();
    attributes_.emplace(schema_, plan, report_, contents.name);
    columns_ = {plan.integer_column("args[0]->serial"), plan.integer_column("args[0]->duration"),
                plan.string_column("args[0]->trace"),   plan.integer_column("args[0]->parent"),
                plan.integer_column("args[0]->root"),   plan.integer_column("args[0]->depth"),
                plan.integer_column("args[0]->failed")};
    table_.report(contents.name, report_);
    // Each span's end follows its begin, which is all that such a script needs.
    const bool needs_order = plan.order != EventOrder::any || plan.reads_timestamp;
    contents.arrival = needs_order ? Arrival::unsorted : Arrival::as_read;
    const bool needs_tree = needs_order || columns_.parent || columns_.root || columns_.depth;
    if (const std::uint64_t orphans = needs_tree ? tree_.link() : 0;
        orphans > 0 && columns_.parent) {
      contents.notice(
          report_,
          Notice::remark("parents-missing", "it lacks the parent of {}, where args[0]->parent is 0",
                         counted(orphans, "span")));
    }
    if (unended_ > 0) {
      contents.notice(report_,
                      Notice::remark("spans-unended", "{} never ended, and so fired no end",
                                     counted(unended_, "span")));
    }
  }

  ReadStatus decode(EventBlock& events, std::uint64_t /*until*/) override {
    if (next_block_ == block_ends_.size()) {
      return ReadStatus::ended;
    }
    events.observe(earliest_);
    const std::uint64_t start = next_block_ == 0 ? 0 : block_ends_[next_block_ - 1];
    const std::size_t size = block_ends_[next_block_++] - start;
    block_.clear();
    stored_.read(start, {block_.extend(size), size});
    for (Cursor cursor(block_.bytes()); !cursor.rest().empty();) {
      add_events(cursor, events);
    }
    return ReadStatus::ready;
  }

 private:
  struct Columns {
    Column serial;
    Column duration;
    Column trace;
    Column parent;
    Column root;
    Column depth;
    Column failed;
  };

  void refuse_if_all_is_lost() const {
    for (const TraceReport::Entry& loss : report_.losses()) {
      if (tree_.size() == 0 && loss.input == contents.name) {
        throw Error(fmt::format("cannot read {}: {}{}{}, and no span of it is whole", contents.name,
                                loss.first_place, loss.first_place.empty() ? "" : ": ",
                                loss.cause));
      }
    }
  }

  void add(const Span& span, const Process& process) override {
    const records::Place place = {"byte", span.offset};
    const Word duration = span.duration.value_or(0);
    if (!span.start || *span.start < 0 || duration < 0 ||
        !fits_signed(Wide{*span.start} + duration)) {
      report_.add_loss(Loss::records_damaged, contents.name, place.text(),
                       span.start ? "a span with impossible times" : "a span without a time");
      return;
    }
    const std::uint32_t track = track_of(process.service);
    const records::RecordType& type = type_of(track, span.name);
    table_.begin_record();
    set_fields(process.attributes);
    set_fields(span.attributes);
    schema_.note(type.kind, place);
    set_lower_case(trace_, span.trace);
    set_lower_case(id_, span.id);
    set_lower_case(parent_, span.parent);
    tree_.add({trace_, id_, parent_}, track, span.attributes.find(kind_key) == "server");
    earliest_ = std::min<Time>(earliest_, *span.start);
    notes_ += span.notes;
    unended_ += span.duration ? 0 : 1;
    store(span, type.number, track);
  }

  void pass_over(std::string_view member) override {
    contents.notice(report_, Notice::remark("part-unread", "its \"{}\" are not read", member));
  }

  // Each service is a process of its own.
  std::uint32_t track_of(const std::string& service) {
    static const std::string unknown = "unknown_service";
    const auto [entry, is_new] =
        tracks_.try_emplace(service.empty() ? unknown : service, contents.tracks.size());
    if (is_new) {
      const auto pid = static_cast<std::int32_t>(entry->second + 1);
      contents.tracks.push_back({pid, pid, entry->first});
      type_numbers_.emplace_back();
    }
    return entry->second;
  }

  const records::RecordType& type_of(std::uint32_t track, const std::string& name) {
    const auto [entry, is_new] = type_numbers_[track].try_emplace(name, types_.size());
    if (is_new) {
      types_.push_back(schema_.add_type(contents, EventType::Role::async_span,
                                        {"span", contents.tracks[track].process, name, ""}));
    }
    return types_[entry->second];
  }

  std::optional<records::FieldId> field_of(std::string_view key) {
    if (const auto found = fields_.find(key); found != fields_.end()) {
      return found->second;
    }
    const std::optional<records::FieldId> field = add_field(key);
    if (field) {
      fields_.emplace(key, *field);
    }
    return field;
  }

  // The key of an element ends in its place, as in "hosts[2]", perhaps with more steps after it.
  std::optional<records::FieldId> add_field(std::string_view key) {
    std::string path = records::path_of_key(key.substr(0, key.find('[')));
    if (!contains(key, "[")) {
      return table_.add_member(std::nullopt, key, path);
    }
    bool is_excess = false;
    for (take_until(key, "["); !key.empty();) {
      std::string_view step = take_until(key, "[");
      const std::string_view inside = take_until(step, "]");
      const std::optional<std::size_t> index = parse_as<std::size_t>(inside);
      is_excess |= index >= records::FieldTable::max_elements;
      path += index ? fmt::format("[{}]", *index) : '.' + records::path_of_key(inside);
      path += step.empty() ? "" : '.' + records::path_of_key(step);
      is_excess |= path.size() > max_path_size;
    }
    return table_.add(path, is_excess);
  }

  void set_fields(const Attributes& attributes) {
    for (std::size_t i = 0; i < attributes.size(); ++i) {
      if (const std::optional<records::FieldId> field = field_of(attributes[i].key)) {
        table_.set(*field, attributes[i].value);
      }
    }
  }

  // With the table's record for its attributes.
  void store(const Span& span, std::uint32_t type, std::uint32_t track) {
    block_.append_plain(StoredSpan{span.offset, static_cast<Time>(*span.start),
                                   span.duration ? *span.duration : SpanStep::endless, type, track,
                                   static_cast<std::uint32_t>(table_.present().size()),
                                   span.has_failed});
    append_counted(block_, trace_);
    append_counted(block_, id_);
    for (const records::FieldId field : table_.present()) {
      block_.append_plain(StoredAttribute{field, static_cast<std::uint32_t>(table_[field].kind)});
      append_counted(block_, table_[field].text);
    }
    if (block_.size() >= block_size) {
      store_block();
    }
  }

  void store_block() {
    if (block_.size() > 0) {
      stored_.append(block_.bytes());
      block_ends_.push_back(stored_.size());
      block_.clear();
    }
  }

  // Of one time, all begins come before all ends, and a parent's are outside its child's.
  void add_events(Cursor& cursor, EventBlock& events) {
    const auto span = cursor.read<StoredSpan>();
    const std::string_view trace = take_counted(cursor);
    const std::string_view id = take_counted(cursor);
    table_.begin_record();
    for (std::uint32_t i = 0; i < span.attributes; ++i) {
      const auto [field, kind] = cursor.read<StoredAttribute>();
      table_.set(field, {static_cast<records::Value::Kind>(kind), take_counted(cursor)});
    }
    const SpanTree::Serial serial = ++serial_;
    const std::uint32_t depth = tree_.is_linked() ? tree_.depth(serial) : 0;
    const auto add_step = [&](SpanPhase phase, Time time, std::uint64_t rank) {
      events.observe(time);
      events.add({.time = time, .number = span.type, .kind = span_stepped, .rank = rank},
                 SpanStep{span.duration, serial, 0, span.track, phase}.words());
      events.add_part({text_part, id});
    };
    add_step(SpanPhase::async_begin, span.start, depth);
    add_own_fields(span, trace, events);
    attributes_->add(
        table_, types_[span.type], [&] { return records::Place{"byte", span.offset}; }, events);
    if (span.duration != SpanStep::endless) {
      add_step(SpanPhase::async_end, span.start + span.duration,
               std::numeric_limits<std::uint64_t>::max() - depth);
    }
  }

  // The serial is the tree's, and not the provider's, since a child can begin before its parent.
  void add_own_fields(const StoredSpan& span, std::string_view trace, EventBlock& events) const {
    const auto add_number = [&](Column column, std::uint64_t number) {
      if (column) {
        events.add_field(column, static_cast<Word>(number));
      }
    };
    add_number(columns_.serial, serial_);
    add_number(span.duration != SpanStep::endless ? columns_.duration : Column(), span.duration);
    if (tree_.is_linked()) {
      add_number(columns_.parent, tree_.parent(serial_));
      add_number(columns_.root, tree_.root(serial_));
      add_number(columns_.depth, tree_.depth(serial_));
    }
    add_number(columns_.failed, span.has_failed);
    if (columns_.trace) {
      events.add_field(columns_.trace, trace);
    }
  }

  static constexpr std::size_t max_path_size = 512;

  TraceReport& report_;
  records::FieldTable table_;
  records::Schema schema_;
  // By their keys.
  boost::unordered_flat_map<std::string, records::FieldId, TextHash, std::equal_to<>> fields_;
  // By service.
  boost::unordered_flat_map<std::string, std::uint32_t, TextHash> tracks_;
  // By track and then by name: places in `types_`, which is as Contents::types.
  std::vector<boost::unordered_flat_map<std::string, std::size_t, TextHash>> type_numbers_;
  std::vector<records::RecordType> types_;
  SpanTree tree_;
  // Of the span that is being added.
  std::string trace_;
  std::string id_;
  std::string parent_;
  Time earliest_ = std::numeric_limits<Time>::max();
  std::uint64_t unended_ = 0;
  std::uint64_t notes_ = 0;

  // Blocks of whole spans.
  SpillFile stored_;
  std::vector<std::uint64_t> block_ends_;
  ByteBuffer block_;
  std::size_t next_block_ = 0;
  // Of the span that was decoded last.
  SpanTree::Serial serial_ = 0;
  std::optional<records::FieldColumns> attributes_;
  Columns columns_;
};

}  // namespace

std::unique_ptr<Reader> open_spans(Input input, const SourceContext& context, std::string format,
                                   const ReadSpans& read) {
  return std::make_unique<SpanReader>(input, context, std::move(format), read);
}

}  // namespace dtq::spans
