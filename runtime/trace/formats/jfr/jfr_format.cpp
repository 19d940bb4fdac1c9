// The files of the JDK's Flight Recorder, and of async-profiler. Each chunk declares every type
// that the JVM knows, whether or not it was recorded. So the file is read twice: when it is opened,
// for the types that occur, and when the plan is known, for their events.
#include "runtime/trace/formats/jfr/jfr_format.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "runtime/abi/stack_text.h"
#include "runtime/trace/formats/jfr/chunk.h"
#include "runtime/trace/formats/jfr/java_values.h"
#include "runtime/trace/formats/profiles/profile_reader.h"

namespace dtq {
namespace jfr {
namespace {

using documents::Damage;

// An event of async-profiler's that stands for several samples of a thread that has not moved.
constexpr std::string_view wall_clock_sample = "profiler.WallClockSample";

// The first of these that a file has is its samples.
constexpr auto sample_types = std::to_array<std::string_view>(
    {"jdk.ExecutionSample", "jdk.CPUTimeSample", "datadog.ExecutionSample", wall_clock_sample});

Word samples_in(const Chunk& chunk, const Value& event) {
  return event.type->name == wall_clock_sample
             ? std::max<Word>(Chunk::integer(chunk.member(event, "samples")), 1)
             : 1;
}

constexpr Time never = std::numeric_limits<Time>::max();

class JfrReader final : public profiles::ProfileReader {
 public:
  JfrReader(Input input, const SourceContext& context)
      : ProfileReader(std::move(input), context, "Flight Recorder file") {
    set_timed();
    contents.info.wall_clock_offset = 0;
    source().mark();
    survey();
    offer_probes();
    source().rewind();
    source().unmark();
  }

 private:
  // The events of one name, in all chunks.
  struct Kind {
    struct Field {
      std::string name;
      FieldType type;
      const Column* column = nullptr;
    };
    std::vector<Field> fields = {};
    std::uint32_t number = 0;
    bool is_sample = false;

    const Field* find(const Leaf& leaf) const {
      const auto found = std::ranges::find_if(fields, [&](const Field& field) {
        return field.name == leaf.name && field.type == leaf.type;
      });
      return found == fields.end() ? nullptr : &*found;
    }
  };
  // A type of the chunk at hand, with the fields that the script reads.
  struct Binding {
    const Kind* kind;
    std::vector<std::pair<Leaf, Column>> fields = {};
  };

  // A chunk that is damaged within is passed over, and one without a size ends the file.
  void survey() {
    std::optional<std::pair<Damage, std::uint64_t>> first_damage;
    for (bool has_more = true; has_more;) {
      const std::uint64_t offset = source().offset();
      try {
        has_more = false;
        const std::string_view bytes = read_chunk(source());
        has_more = !bytes.empty();
        if (has_more) {
          earliest_.push_back(never);
          survey_chunk(Chunk(bytes));
        }
      } catch (const Damage& damage) {
        first_damage = first_damage.value_or(std::pair(damage, offset));
        documents::report_damage(damage, source(), offset, report());
      }
    }
    if (first_damage && kinds_.empty()) {
      documents::refuse(first_damage->first, source(), first_damage->second,
                        "no chunk of it is whole");
    }
  }

  void survey_chunk(Chunk chunk) {
    boost::unordered_flat_map<const Type*, Value> examples;
    Time earliest = never;
    for (const Chunk::Event& event : chunk.events()) {
      earliest = std::min(earliest, event.time);
      further_samples_ += samples_in(chunk, event.value) - 1;
      examples.try_emplace(event.value.type, event.value);
    }
    for (const auto& [type, example] : examples) {
      Kind& kind = kinds_[type->name];
      for (const Leaf& leaf : leaves_of(*type)) {
        if (kind.find(leaf) == nullptr) {
          kind.fields.push_back({leaf.name, leaf.type});
        }
      }
      if (type->name == "jdk.JVMInformation") {
        const auto pid = static_cast<std::int32_t>(Chunk::integer(chunk.member(example, "pid")));
        pid_ = pid > 0 ? pid : pid_;
      }
    }
    if (chunk.damaged_events() > 0) {
      report().add_loss(Loss::records_damaged, contents.name, "", "an event of no known type",
                        chunk.damaged_events());
    }
    earliest_.back() = earliest;
  }

  void offer_probes() {
    const auto* const samples = std::ranges::find_if(
        sample_types, [&](std::string_view name) { return kinds_.contains(name); });
    for (auto& [name, kind] : kinds_) {
      kind.is_sample = samples != sample_types.end() && name == *samples;
      kind.number = kind.is_sample
                        ? writer().offer_samples(name == wall_clock_sample ? further_samples_ : 0)
                        : writer().offer_event(name);
      // The samples have that field already.
      std::erase_if(kind.fields, [is_sample = kind.is_sample](const Kind::Field& field) {
        return is_sample && field.name == "samples";
      });
      for (Kind::Field& field : kind.fields) {
        field.column = &writer().offer_field(kind.number, field.name, field.type);
      }
    }
    earliest_after_.assign(earliest_.size(), never);
    for (std::size_t i = earliest_.size(); i-- > 1;) {
      earliest_after_[i - 1] = std::min(earliest_after_[i], earliest_[i]);
    }
  }

  // Each thread writes its events in runs. They are put in order here, while they are only places
  // in the chunk, since with their stacks they are a hundred times larger.
  bool open_next_chunk() {
    bindings_.clear();
    values_.reset();
    chunk_.reset();
    while (!chunk_ && chunks_read_ < earliest_.size() && !source().was_stopped()) {
      const std::string_view bytes = read_chunk(source());
      if (earliest_[chunks_read_++] != never && !bytes.empty()) {
        values_.emplace(chunk_.emplace(bytes));
        std::ranges::sort(chunk_->events(), {}, [](const Chunk::Event& event) {
          return std::pair(event.time, event.value.bytes.data());
        });
        next_ = 0;
      }
    }
    return chunk_.has_value();
  }

  bool read_next(EventBlock& events) override {
    if (!chunk_ || next_ == chunk_->events().size()) {
      return open_next_chunk();
    }
    const Chunk::Event& event = chunk_->events()[next_++];
    try {
      add(event, events);
    } catch (const Damage& damage) {
      report().add_loss(Loss::records_damaged, contents.name, "", damage.what());
    }
    events.complete_until(key_of(std::min(event.time, earliest_after_[chunks_read_ - 1])));
    return true;
  }

  const Binding& binding_of(const Type& type) {
    if (const auto found = bindings_.find(&type); found != bindings_.end()) {
      return found->second;
    }
    const auto kind = kinds_.find(type.name);
    if (kind == kinds_.end()) {
      throw Damage("an event that was written after the file was opened");
    }
    Binding binding = {&kind->second};
    for (const Leaf& leaf : leaves_of(type)) {
      if (const Kind::Field* field = kind->second.find(leaf); field != nullptr && *field->column) {
        binding.fields.emplace_back(leaf, *field->column);
      }
    }
    return bindings_.emplace(&type, std::move(binding)).first->second;
  }

  void add(const Chunk::Event& event, EventBlock& events) {
    const Binding& binding = binding_of(*event.value.type);
    const Kind& kind = *binding.kind;
    TaskId task;
    std::string_view stack;
    if (writer().is_wanted(kind.number)) {
      task = enter_thread(event, events);
      stack = kind.is_sample || writer().wants_stacks() ? stack_of(event.value) : "";
    }
    const Word count = samples_in(*chunk_, event.value);
    const profiles::Sample sample = {event.time, task, stack.empty() ? unknown_frame : stack,
                                     static_cast<std::uint64_t>(count), count};
    if (kind.is_sample ? writer().add_sample(sample, events)
                       : writer().add_event(kind.number, event.time, task, stack, events)) {
      for (const auto& [leaf, column] : binding.fields) {
        add_field(event.value, leaf, column, events);
      }
    }
  }

  TaskId enter_thread(const Chunk::Event& event, EventBlock& events) {
    const JavaValues::Thread& thread = values_->thread_of(event.value);
    const TaskId task = {pid_, thread.tid};
    // Where chunks overlap, a later one can have a thread's first event.
    auto& [chunk, name] = thread_names_[thread.tid];
    if (std::exchange(chunk, chunks_read_) != chunks_read_ || name != thread.name) {
      name = thread.name;
      profiles::SampleWriter::name_thread(task, name, event.time, events);
    }
    return task;
  }

  std::string_view stack_of(const Value& event) {
    const std::string_view stack = values_->stack_of(event, writer().wants_stacks());
    if (values_->has_met_truncated_stack() && !std::exchange(has_told_of_depth_, true)) {
      contents.notice(report(),
                      Notice::remark("stacks-cut",
                                     "some stacks lack their outer frames, and end in [unknown]; "
                                     "record with `-XX:FlightRecorderOptions:stackdepth=1024`"));
    }
    return stack;
  }

  void add_field(Value value, const Leaf& leaf, Column column, EventBlock& events) const {
    for (const std::size_t index : leaf.path) {
      value = chunk_->member(value, index);
    }
    if (!value) {
      return;
    }
    if (leaf.type == FieldType::string) {
      events.add_field(column, values_->name_of(value));
    } else if (leaf.type == FieldType::real) {
      events.add_field(column, word_of(Chunk::real(value)));
    } else if (const std::optional<Word> amount = chunk_->amount(value, *leaf.member)) {
      events.add_field(column, amount);
    }
  }

  std::map<std::string, Kind, std::less<>> kinds_;
  // Of the events that stand for several, beyond one each.
  Wide further_samples_ = 0;
  std::int32_t pid_ = unknown_id;
  // By chunk: the time of its first event, or `never` if it gives none; and of those after it.
  std::vector<Time> earliest_;
  std::vector<Time> earliest_after_;

  std::size_t chunks_read_ = 0;
  std::optional<Chunk> chunk_;
  std::optional<JavaValues> values_;
  boost::unordered_flat_map<const Type*, Binding> bindings_;
  std::size_t next_ = 0;
  // By tid: the chunk in which it was last named, and that name.
  boost::unordered_flat_map<std::int32_t, std::pair<std::size_t, std::string>> thread_names_;
  bool has_told_of_depth_ = false;
};

bool recognises(std::string_view head, bool /*is_whole*/) {
  return head.starts_with(magic);
}

std::unique_ptr<Reader> open(Input input, const SourceContext& context) {
  return std::make_unique<JfrReader>(std::move(input), context);
}

}  // namespace
}  // namespace jfr

Format jfr_format() {
  return {"JFR", jfr::recognises, jfr::open};
}

}  // namespace dtq
