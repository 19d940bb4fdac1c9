#include "runtime/trace/formats/recording/recording_format.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "runtime/abi/batch.h"
#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/crew.h"
#include "runtime/abi/options.h"
#include "runtime/abi/probe.h"
#include "runtime/abi/symbol.h"
#include "runtime/base/error.h"
#include "runtime/base/threads/job_count.h"
#include "runtime/base/word.h"
#include "runtime/trace/formats/recording/bytes.h"
#include "runtime/trace/formats/recording/chunk_feed.h"
#include "runtime/trace/formats/recording/facts.h"
#include "runtime/trace/formats/recording/probe_table.h"
#include "runtime/trace/formats/recording/recorder.h"
#include "runtime/trace/formats/recording/section.h"
#include "runtime/trace/formats/recording/section_reader.h"
#include "runtime/trace/formats/recording/stored_catalogue.h"
#include "runtime/trace/formats/recording/stored_report.h"
#include "runtime/trace/formats/recording/stored_symbols.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/probe_filter.h"
#include "runtime/trace/model/read_options.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::recording {
namespace {

class RecordingSource final : public Source {
 public:
  RecordingSource(Input input, const SourceContext& context)
      : context_(context), sections_(std::move(input)), probes_(context.catalogue) {
    if (!or_defaults(context.read_options).field_rules.empty()) {
      context.report.add_notice(
          Notice::remark("flags-unused",
                         "{}: --scale, --field-type and --default do not change a recording; give "
                         "them to `dtq record`",
                         name()));
    }
    if (sections_.input().is_stream()) {
      waiting_ = next_chunk();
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

  void configure(const Options& options) override { jobs_ = job_count(options.jobs); }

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
    if (filter.plan().reads_lines && !facts_->has_lines) {
      context_.report.add_notice(Notice::remark(
          "lines-unrecorded", "{} has no lines; record with `dtq record -x lines`", name()));
    }
    chunks_.emplace(sections_, probes_, filter, context_, jobs_);
  }

  // Any section but a chunk, and any damage, is read only once the chunks before it are done with.
  bool read(Batch& batch) override {
    const bool is_stopped = context_.stop.is_raised() && !sections_.input().is_stream();
    if (!chunks_->is_within_chunk() && (has_ended_ || is_stopped)) {
      return false;
    }
    if (chunks_->empty()) {
      const std::optional<Section> section = waiting_ ? std::exchange(waiting_, {}) : next_chunk();
      if (!section) {
        return false;
      }
      chunks_->add(*section);
    }
    // Until there is an origin, skip_until() and employ() may be yet to come.
    if (batch.origin) {
      chunks_->read_ahead();
    }
    chunks_->read(batch);
    return true;
  }

  void skip_until(Time time) override { chunks_->skip_until(time); }
  void employ(Crew& crew) override { chunks_->employ(crew); }

  Symbol find_symbol(const Row& row, AddressSpace space, std::uint64_t address) override {
    if (const Symbol* symbol = symbols_.find(code_address(row, space, address), row.time)) {
      return *symbol;
    }
    if (address != 0) {
      context_.report.add_notice(Notice::remark(
          "names-unrecorded",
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

  // Nothing at the end of the recording.
  std::optional<Section> next_chunk() {
    std::optional<Section> section = sections_.next(context_.report);
    while (section && section->kind != SectionKind::chunk) {
      take_in(*section, context_.report);
      section = sections_.next(context_.report);
    }
    has_ended_ = !section;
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
      case SectionKind::doubles:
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
      context_.report.add_notice(Notice::gap(
          "probes-unrecorded",
          "{} was not recorded with every probe that `{}` would match; `dtq -l` lists its probes",
          name(), enabling.pattern.text()));
    }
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
  std::size_t jobs_ = 1;
  std::optional<ChunkFeed> chunks_;
};

}  // namespace
}  // namespace dtq::recording

namespace dtq {

bool is_recording(std::string_view head) {
  return head.starts_with(recording::file_magic);
}

std::unique_ptr<Source> open_recording(Input input, const SourceContext& context) {
  return std::make_unique<recording::RecordingSource>(std::move(input), context);
}

}  // namespace dtq
