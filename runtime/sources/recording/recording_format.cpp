#include "runtime/sources/recording/recording_format.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "runtime/abi/error.h"
#include "runtime/sources/read_options.h"
#include "runtime/sources/recording/chunk_reader.h"
#include "runtime/sources/recording/coverage.h"
#include "runtime/sources/recording/facts.h"
#include "runtime/sources/recording/section_reader.h"
#include "runtime/sources/recording/stored_catalogue.h"
#include "runtime/sources/recording/stored_report.h"
#include "runtime/sources/recording/stored_symbols.h"

namespace dtq::recording {
namespace {

class RecordingSource final : public Source {
 public:
  RecordingSource(Input input, const SourceContext& context)
      : context_(context), sections_(std::move(input)), probes_(context.catalogue) {
    if (!or_defaults(context.read_options).field_rules.empty()) {
      context.report.add_notice(
          fmt::format("{}: --scale, --field-type and --default do not change a recording; give "
                      "them to `dtq record`",
                      name()));
    }
    if (sections_.input().is_stream()) {
      read_up_to_events();
    } else {
      survey();
    }
    if (!facts_) {
      throw Error(fmt::format("{} is a recording whose start is damaged or cut off", name()));
    }
  }

  const TraceInfo& info() const override { return facts_->info; }

  std::string advice(std::string_view missing) const override {
    const RecordingAdvice& advice = facts_->advice;
    const auto found = advice.find(advice.contains(missing) ? missing : "");
    return found == advice.end() ? "" : found->second;
  }

  // The script that made a recording must compile against it, even if it waited in vain.
  bool discover(const ProbeName& pattern) override {
    return facts_->may_grow &&
           (sections_.input().is_stream() || std::ranges::count(facts_->descriptions, pattern) > 0);
  }

  void start(ProbeFilter& filter) override {
    filter_ = &filter;
    for (const Enabling& enabling : filter.plan().enablings) {
      require_arguments(enabling);
      tell_of_partial_match(enabling);
    }
  }

  bool read(Batch& batch) override {
    if (!chunk_ && !begin_chunk(batch)) {
      return false;
    }
    if (chunk_) {
      read_rows(batch);
    }
    return true;
  }

  void skip_until(Time time) override { first_useful_time_ = time; }

  Symbol find_symbol(const Row& row, AddressSpace space, std::uint64_t address) override {
    if (const Symbol* symbol = symbols_.find(code_address(row, space, address), row.time)) {
      return *symbol;
    }
    if (address != 0) {
      context_.report.add_notice(fmt::format(
          "{} has no name for some addresses; it names those of samples, and those that the script "
          "which recorded it looked up",
          name()));
    }
    return {.offset = address};
  }

 private:
  const std::string& name() const { return sections_.input().name(); }

  // Finds every probe and field before the script is compiled. Damage is told when it is met again.
  void survey() {
    TraceReport ignored;
    while (const std::optional<Section> section = sections_.next(ignored)) {
      if (section->kind != SectionKind::report && section->kind != SectionKind::symbols) {
        take_in(*section, ignored);
      }
      surveyed_until_ = section->offset;
    }
    sections_.rewind();
  }

  void read_up_to_events() {
    waiting_ = next_chunk();
    has_ended_ = !waiting_;
  }

  std::optional<Section> next_chunk() {
    std::optional<Section> section = sections_.next(context_.report);
    while (section && section->kind != SectionKind::chunk) {
      take_in(*section, context_.report);
      section = sections_.next(context_.report);
    }
    return section;
  }

  void take_in(const Section& section, TraceReport& report) {
    try {
      apply(section);
    } catch (const Malformed& damage) {
      report.add_loss(Loss::records_damaged, name(), fmt::format("byte {}", section.offset),
                      damage.what(), 0);
    }
  }

  void apply(const Section& section) {
    switch (section.kind) {
      case SectionKind::facts:
        if (Facts facts = decode_facts(sections_.head(section)); !facts_) {
          facts_ = std::move(facts);
        }
        return;
      case SectionKind::probes:
        if (const ProbeTable table = decode_probe_table(sections_.head(section));
            section.offset > surveyed_until_) {
          probes_.add(table);
        }
        return;
      case SectionKind::symbols:
        if (filter_ == nullptr || filter_->plan().reads_symbols) {
          symbols_.add(sections_.head(section));
        }
        return;
      case SectionKind::report: {
        TraceReport later = decode_report(sections_.head(section));
        add_news(context_.report, stored_report_, later);
        stored_report_ = std::move(later);
        return;
      }
      case SectionKind::chunk:
      case SectionKind::end:
        return;
    }
    if (section.is_essential) {
      throw Error(fmt::format(
          "{} needs a later dtq: it has a section of kind {}, which this one does not know", name(),
          static_cast<int>(section.kind)));
    }
  }

  // The compiler refuses the other fields, but takes these for granted.
  void require_arguments(const Enabling& enabling) const {
    const bool takes_what_there_is = enabling.columns == ~ColumnMask{0};
    if (takes_what_there_is) {
      return;
    }
    if (const auto argument = probes_.unrecorded_argument(enabling, filter_->plan())) {
      const std::string hint = advice(*argument);
      throw Error(fmt::format(
          "{} does not hold `{}` for `{}`{}{}{}", name(), *argument, enabling.pattern.text(),
          enabling.is_library ? ", which one of the script's libraries needs" : "",
          hint.empty() ? "" : "; ", hint));
    }
  }

  void tell_of_partial_match(const Enabling& enabling) {
    if (facts_->descriptions.empty() || enabling.pattern == ProbeName()) {
      return;
    }
    const auto is_whole = [&](const std::string& provider) {
      ProbeName pattern = enabling.pattern;
      pattern.provider = provider;
      return is_covered(pattern, facts_->descriptions);
    };
    if (!std::ranges::all_of(probes_.providers(enabling), is_whole)) {
      context_.report.add_notice(fmt::format(
          "{} was not recorded with every probe that `{}` would match; `dtq -l` lists its probes",
          name(), enabling.pattern.text()));
    }
  }

  // Leaves no `chunk_` if there is nothing to decode. False at the end of the recording.
  bool begin_chunk(Batch& batch) {
    const bool is_stopped = context_.stop.is_raised() && !sections_.input().is_stream();
    if (has_ended_ || is_stopped) {
      return false;
    }
    const std::optional<Section> section = waiting_ ? std::exchange(waiting_, {}) : next_chunk();
    has_ended_ = !section;
    if (section) {
      chunk_offset_ = section->offset;
      std::uint64_t rows = 0;
      try {
        const ChunkIndex index = decode_chunk_index(sections_.head(*section));
        rows = index.rows();
        open_chunk(*section, index, batch);
      } catch (const Malformed& damage) {
        tell_of_damage(damage, rows);
      }
    }
    return !has_ended_;
  }

  void open_chunk(const Section& section, const ChunkIndex& index, Batch& batch) {
    if (index.start < batch.watermark) {
      malformed("a chunk is out of order");
    }
    const std::vector<LaneRequest> lanes = plan_lanes(index);
    batch.origin = batch.origin.value_or(index.origin);
    const auto is_event = [](const LaneRequest& lane) {
      return lane.is_wanted && lane.probe != thread_gone_probe;
    };
    if (std::ranges::any_of(lanes, is_event)) {
      chunk_.emplace(index, lanes, filter_->plan(), [&](const ChunkIndex::Block& block) {
        return sections_.block(section, block.offset, block.info);
      });
      return;
    }
    // With no other row between them, it does not matter when each thread ended.
    for (const LaneRequest& lane : lanes) {
      if (lane.is_wanted) {
        batch.append(thread_gone_probe, index.watermark, lane.thread);
      }
    }
    batch.watermark = index.watermark;
  }

  std::vector<LaneRequest> plan_lanes(const ChunkIndex& index) {
    const bool is_early = index.watermark < first_useful_time_;
    // ERROR reads some fields of the firing that it interrupts.
    const ColumnMask for_errors = (*filter_)[error_probe].columns;
    std::vector<LaneRequest> lanes;
    for (const ChunkIndex::Lane& lane : index.lanes) {
      const ProbeId probe = probes_.find(lane.probe);
      if (probe == thread_gone_probe) {
        lanes.push_back({true, probe, identity_of(index.threads[lane.thread])});
      } else if (filter_->occurs(probe, lane.rows) &&
                 (!is_early || (*filter_)[probe].is_followed)) {
        const ProbeFilter::Wanted& wanted = (*filter_)[probe];
        lanes.push_back({true, probe, identity_of(index.threads[lane.thread]),
                         wanted.columns | for_errors, wanted.numeric_columns, wanted.memory});
      } else {
        lanes.emplace_back();
      }
    }
    return lanes;
  }

  // The engine sizes a table by the highest slot, so the file's are not passed on as they are.
  ThreadIdentity identity_of(const ChunkIndex::Thread& thread) {
    const std::uint32_t slot = slots_.try_emplace(thread.slot, slots_.size()).first->second;
    return {slot, thread.pid, thread.tid, context_.strings.pin(thread.name)};
  }

  void read_rows(Batch& batch) {
    bool has_more = false;
    try {
      has_more = chunk_->read(batch);
    } catch (const Malformed& damage) {
      batch.clear();  // its last row may be half made
      tell_of_damage(damage, 0);
    }
    if (chunk_->has_given_stand_in()) {
      context_.report.add_notice(fmt::format(
          "{} was made from a log that shows what some arguments point to but not the address, so "
          "the script got made-up ones",
          name()));
    }
    if (!has_more) {
      chunk_.reset();
    }
  }

  void tell_of_damage(const Malformed& damage, std::uint64_t rows) {
    context_.report.add_loss(Loss::records_damaged, name(), fmt::format("byte {}", chunk_offset_),
                             damage.what(), rows);
  }

  SourceContext context_;
  SectionReader sections_;
  std::optional<Facts> facts_;
  StoredCatalogue probes_;
  StoredSymbols symbols_;
  TraceReport stored_report_;
  // The offset of the last section whose probes are in the catalogue already.
  std::uint64_t surveyed_until_ = 0;
  // A stream's first chunk, which was reached when it was opened.
  std::optional<Section> waiting_;
  bool has_ended_ = false;

  ProbeFilter* filter_ = nullptr;
  Time first_useful_time_ = 0;
  std::unordered_map<std::uint32_t, std::uint32_t> slots_ = {{0, 0}};
  std::optional<ChunkReader> chunk_;
  std::uint64_t chunk_offset_ = 0;
};

}  // namespace
}  // namespace dtq::recording

namespace dtq {

Format recording_format() {
  return {"dtq recording",
          [](std::string_view head, bool /*is_whole*/) {
            return head.starts_with(recording::file_magic);
          },
          [](Input input, const SourceContext& context) -> std::unique_ptr<Source> {
            return std::make_unique<recording::RecordingSource>(std::move(input), context);
          }};
}

}  // namespace dtq
