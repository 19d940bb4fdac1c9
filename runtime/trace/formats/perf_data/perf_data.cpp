#include "runtime/trace/formats/perf_data/perf_data.h"

#include <fmt/format.h>
#include <linux/perf_event.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/abi/capture_plan.h"
#include "runtime/base/error.h"
#include "runtime/base/input/cursor.h"
#include "runtime/base/input/input.h"
#include "runtime/trace/formats/perf_data/description.h"
#include "runtime/trace/formats/perf_data/event_table.h"
#include "runtime/trace/formats/perf_data/event_types.h"
#include "runtime/trace/formats/perf_data/format_recovery.h"
#include "runtime/trace/formats/perf_data/prelude.h"
#include "runtime/trace/formats/perf_data/record_decoder.h"
#include "runtime/trace/formats/perf_data/record_reader.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/model/trace_report.h"

namespace dtq::perf {
namespace {

constexpr std::string_view magic = "PERFILE2";
constexpr std::string_view big_endian_magic = "2ELIFREP";
constexpr std::string_view first_version_magic = "PERFFILE";

struct Section {
  std::uint64_t offset;
  std::uint64_t size;
};

// On a pipe, perf writes only the first two members.
struct FileHeader {
  std::uint64_t magic;
  std::uint64_t size;
  // Of a perf_event_attr and the section of its ids.
  std::uint64_t attr_size;
  Section attrs;
  Section data;
  Section unused;
  std::array<std::uint64_t, 4> features;

  bool has(std::size_t feature) const {
    return ((features[feature / 64] >> feature % 64) & 1) != 0;
  }
  bool has(Feature feature) const { return has(static_cast<std::size_t>(feature)); }
};

constexpr std::size_t pipe_header_size = 16;
// No file is this long, and the sum of two such numbers cannot overflow.
constexpr std::uint64_t max_offset = std::uint64_t{1} << 60;

[[noreturn]] void refuse(const Input& input, std::string_view why) {
  throw Error(fmt::format("cannot read {}: {}", input.name(), why));
}

[[noreturn]] void refuse_damaged(const Input& input) {
  refuse(input, "its perf.data header is damaged or cut short");
}

void check_version(const Input& input) {
  if (input.window().starts_with(big_endian_magic)) {
    refuse(input, "it was recorded on a big-endian machine, which dtq does not support");
  }
  if (input.window().starts_with(first_version_magic)) {
    refuse(input, "it is in the first perf.data format, which dtq does not support");
  }
}

void check_kind(const Input& input, const FileHeader& header) {
  if (header.has(Feature::directory)) {
    refuse(input,
           "it is spread over several files, which dtq does not support; record without --threads");
  }
  // Until it has finished, `perf record` leaves the data size 0 and may have any bit set.
  if (header.has(Feature::stat) && header.data.size != 0) {
    refuse(input, "it holds the counts of `perf stat record`, not events; use `perf record`");
  }
}

// Nothing if the file does not hold all of it.
std::optional<std::string> read_section(Input& input, Section section,
                                        std::size_t limit = max_section_size) {
  if (section.size > limit || section.offset > max_offset) {
    return std::nullopt;
  }
  std::string bytes = input.read_at(section.offset, section.size);
  return bytes.size() == section.size ? std::optional(std::move(bytes)) : std::nullopt;
}

void read_events(Input& input, const FileHeader& header, Description& description) {
  const std::optional<std::string> table = read_section(input, header.attrs);
  if (!table || header.attr_size < PERF_ATTR_SIZE_VER0 + sizeof(Section) ||
      table->size() % header.attr_size != 0) {
    refuse_damaged(input);
  }
  std::size_t room_for_ids = max_section_size;
  for (Cursor cursor(*table); !cursor.rest().empty();) {
    const std::string_view attr = cursor.take(header.attr_size - sizeof(Section));
    const std::optional<std::string> ids =
        read_section(input, cursor.read<Section>(), room_for_ids);
    if (!ids) {
      refuse_damaged(input);
    }
    room_for_ids -= ids->size();
    description.events.push_back(OpenedEvent::parse(attr, *ids));
  }
}

// Right after the records, there is a Section for each feature that the header has a bit for.
void read_features(Input& input, const FileHeader& header, Description& description,
                   TraceReport& report) {
  const std::uint64_t table = header.data.offset + header.data.size;
  std::uint64_t entry_offset = table;
  for (std::size_t feature = 0; feature < feature_count; ++feature) {
    if (header.has(feature) && Description::is_wanted(static_cast<Feature>(feature))) {
      const std::optional<std::string> entry = read_section(input, {entry_offset, sizeof(Section)});
      const std::optional<std::string> bytes =
          entry ? read_section(input, load<Section>(*entry)) : std::nullopt;
      if (!bytes || !description.add_feature(static_cast<Feature>(feature), *bytes)) {
        report.add_loss(bytes ? Loss::records_damaged : Loss::input_truncated, input.name(),
                        fmt::format("byte {}", table),
                        fmt::format("the description that follows the events is {}",
                                    bytes ? "damaged" : "missing or incomplete"));
      }
    }
    entry_offset += header.has(feature) ? sizeof(Section) : 0;
  }
}

std::optional<std::uint64_t> read_file_header(Input& input, Description& description,
                                              TraceReport& report) {
  const std::optional<std::string> bytes = read_section(input, {0, sizeof(FileHeader)});
  const auto header = bytes ? load<FileHeader>(*bytes) : FileHeader{};
  if (header.size != sizeof(FileHeader) || header.data.offset > max_offset ||
      header.data.size > max_offset) {
    refuse_damaged(input);
  }
  check_kind(input, header);
  read_events(input, header, description);

  const bool is_finished = header.data.size != 0;
  if (is_finished) {
    read_features(input, header, description, report);
  } else {
    report.add_loss(Loss::input_truncated, input.name(), "header",
                    "perf was killed, or is still recording", 0);
  }
  recover_formats(input, header.data.offset, description, report);
  input.skip(header.data.offset);
  return is_finished ? std::optional(header.data.offset + header.data.size) : std::nullopt;
}

// Whether this is the start of a recording, including one of a kind that read_header() refuses.
bool has_magic(std::string_view head) {
  return head.starts_with(magic) || head.starts_with(big_endian_magic) ||
         head.starts_with(first_version_magic);
}

// Reads the header and, in a file, the sections that it points to. Leaves `input` at the first
// record, and returns the offset at which the records end, if that is known. Throws Error.
std::optional<std::uint64_t> read_header(Input& input, Description& description,
                                         TraceReport& report) {
  check_version(input);
  if (!input.fill(pipe_header_size)) {
    refuse_damaged(input);
  }
  if (load<std::uint64_t>(input.window(), magic.size()) != pipe_header_size) {
    return read_file_header(input, description, report);
  }
  input.consume(pipe_header_size);
  return std::nullopt;
}

class PerfReader final : public Reader {
 public:
  PerfReader(Input input, TraceReport& report)
      : input_(std::move(input)),
        report_(report),
        records_(input_, read_header(input_, description_, report), report),
        prelude_(read_prelude(records_, description_)),
        table_(description_.events, input_.name()) {
    contents = contents_of(input_.name(), description_, table_, prelude_, report);
  }

  EventDecoder& decoder() override { return *decoder_; }

  const Input* stream() override { return input_.is_stream() ? &input_ : nullptr; }

  void start(const CapturePlan& plan) override {
    decoder_.emplace(input_, std::move(records_), std::move(prelude_.records),
                     recording_.emplace(description_, table_, contents, contents.calls.wants),
                     report_);
    explain_coverage(description_, contents, plan, report_);
  }

 private:
  Input input_;
  TraceReport& report_;
  Description description_;
  RecordReader records_;
  Prelude prelude_;
  EventTable table_;
  std::optional<Recording> recording_;
  std::optional<RecordDecoder> decoder_;
};

std::unique_ptr<Reader> open(Input input, const SourceContext& context) {
  return std::make_unique<PerfReader>(std::move(input), context.report);
}

// With --kcore or --threads, perf writes a folder, in which the recording is called "data".
std::unique_ptr<Reader> open_folder(const std::string& path, const SourceContext& context) {
  const std::filesystem::path file = std::filesystem::path(path) / "data";
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) {
    return nullptr;
  }
  Input input(file, context.stop);
  return has_magic(input.window()) ? open(std::move(input), context) : nullptr;
}

}  // namespace
}  // namespace dtq::perf

namespace dtq {

Format perf_data_format() {
  return {"perf.data", [](std::string_view head, bool) { return perf::has_magic(head); },
          perf::open, perf::open_folder};
}

}  // namespace dtq
