#include <doctest/doctest.h>

#include <algorithm>

#include "made_trace.h"
#include "runtime/base/error.h"
#include "runtime/trace/formats/recording/section.h"
#include "tests/support/files.h"
#include "tests/support/read_trace.h"

namespace dtq::test {
namespace {

using recording::SectionKind;

std::optional<MadeTrace> try_replay(const TemporaryFolder& folder, std::string_view content) {
  try {
    return replay_trace(folder.write("t.dtq", content));
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool has_loss(const MadeTrace& trace, Loss kind) {
  return std::ranges::count(trace.report.losses(), kind, &TraceReport::Entry::kind) > 0;
}

std::vector<std::size_t> section_offsets(std::string_view file, SectionKind kind) {
  std::vector<std::size_t> offsets;
  for (std::size_t offset = recording::preamble_size; offset < file.size();) {
    const recording::SectionHeader header =
        recording::parse_section_header(file.substr(offset)).value();
    if (header.kind == kind) {
      offsets.push_back(offset);
    }
    offset += header.total_size();
  }
  return offsets;
}

TEST_CASE("recording: a file that is cut at any offset gives the whole chunks, and says so") {
  const std::string file = read_file(trace_path("version1.dtq"));
  const std::size_t first_probes = section_offsets(file, SectionKind::probes).at(0);
  const std::size_t end = section_offsets(file, SectionKind::end).at(0);
  const TemporaryFolder folder;
  for (std::size_t size = 0; size < file.size(); ++size) {
    CAPTURE(size);
    const std::optional<MadeTrace> trace = try_replay(folder, file.substr(0, size));
    REQUIRE(trace.has_value() == (size >= first_probes));
    if (trace) {
      REQUIRE(has_loss(*trace, Loss::input_truncated));
      REQUIRE(
          (trace->events == (size >= end ? version1_trace().events : std::vector<MadeEvent>())));
    }
  }
}

TEST_CASE("recording: no changed byte goes unnoticed") {
  const std::string file = read_file(trace_path("version1.dtq"));
  const TemporaryFolder folder;
  for (std::size_t offset = 0; offset < file.size(); ++offset) {
    CAPTURE(offset);
    std::string damaged = file;
    damaged[offset] = static_cast<char>(damaged[offset] ^ (1 << (offset % 8)));
    const std::optional<MadeTrace> trace = try_replay(folder, damaged);
    REQUIRE((!trace || has_loss(*trace, Loss::records_damaged)));
  }
}

TEST_CASE("recording: damage costs one chunk, and only a query that needs the block") {
  MadeTrace trace = {.events = {}, .end = 70'000};
  for (Time time = 0; time < 70'000; ++time) {
    trace.events.push_back({{"event", "", "", "a"}, time, 1, 1, "", {{"args->n", 7}}});
  }
  const TemporaryFolder folder;
  record_trace(trace, folder.path() / "t.dtq");
  const std::string file = read_file(folder.path() / "t.dtq");
  const std::size_t chunk = section_offsets(file, SectionKind::chunk).at(0);
  const std::size_t chunk_end =
      chunk + recording::parse_section_header(file.substr(chunk))->total_size();

  for (const std::size_t offset : {chunk + 9, chunk_end - 1}) {
    std::string damaged = file;
    damaged[offset] = static_cast<char>(~damaged[offset]);
    const ReadTrace read = read_trace(folder.write("d.dtq", damaged), {{}}, {{"args->n"}});
    REQUIRE(read.report.losses().size() == 1);
    CHECK(read.firings.back().time == 69'999);
    CHECK(read.firings.front().time == 70'000 - read.firings.size());
    CHECK(read.report.total(Loss::records_damaged) ==
          (offset == chunk + 9 ? 0 : 70'000 - read.firings.size()));
  }
  const ReadTrace without_field = read_trace(folder.path() / "d.dtq", {{}});
  CHECK(without_field.report.losses().empty());
  CHECK(without_field.firings.size() == 70'000);
}

TEST_CASE("recording: what a later release adds is passed over or refused, as it says") {
  const std::string file = read_file(trace_path("version1.dtq"));
  const TemporaryFolder folder;
  const auto with_section = [&](bool is_essential) {
    std::string section;
    recording::BlockPacker packer(0);
    recording::put_section(section, packer, static_cast<SectionKind>(900), is_essential, "head",
                           "tail");
    return folder.write("t.dtq", std::string(file).insert(
                                     section_offsets(file, SectionKind::chunk).at(0), section));
  };
  const MadeTrace trace = replay_trace(with_section(false));
  CHECK((trace.events == version1_trace().events));
  CHECK_FALSE(has_loss(trace, Loss::records_damaged));
  CHECK_THROWS_WITH(replay_trace(with_section(true)), doctest::Contains("needs a later dtq"));

  std::string later = file;
  later[recording::file_magic.size()] = 2;
  CHECK_THROWS_WITH(replay_trace(folder.write("t.dtq", later)), doctest::Contains("of version 2"));
}

TEST_CASE("recording: doubles, and only they, bring a section that stops an earlier release") {
  const TemporaryFolder folder;
  MadeTrace trace = {.events = {{.probe = {"event", "", "", "e"}, .fields = {{"args->n", 1}}}}};
  record_trace(trace, folder.path() / "a.dtq");
  CHECK(section_offsets(read_file(folder.path() / "a.dtq"), SectionKind::doubles).empty());

  trace.events[0].fields["args->x"] = MadeReal{word_of(0.5)};
  record_trace(trace, folder.path() / "b.dtq");
  const std::string file = read_file(folder.path() / "b.dtq");
  const std::size_t offset = section_offsets(file, SectionKind::doubles).at(0);
  CHECK(offset < section_offsets(file, SectionKind::chunk).at(0));
  CHECK(recording::parse_section_header(file.substr(offset)).value().is_essential);
}

TEST_CASE("recording: a second one that was appended is not dropped in silence") {
  const std::string file = read_file(trace_path("version1.dtq"));
  const TemporaryFolder folder;
  const MadeTrace trace = replay_trace(folder.write("t.dtq", file + file));
  CHECK((trace.events == version1_trace().events));
  CHECK(has_loss(trace, Loss::records_damaged));
}

}  // namespace
}  // namespace dtq::test
