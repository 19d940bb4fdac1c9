#include "runtime/trace/formats/recording/stored_report.h"

#include <algorithm>
#include <array>

#include "runtime/trace/formats/recording/bytes.h"

namespace dtq::recording {
namespace {

// By their number in the file.
constexpr std::array loss_kinds = {Loss::events_lost, Loss::records_damaged, Loss::input_truncated,
                                   Loss::events_out_of_order};

// A report is searched for each entry that is added to it.
constexpr std::size_t max_entries = 4096;

void put_meaning(std::string& out, const Notice& notice) {
  put_number(out, static_cast<std::uint64_t>(notice.bearing));
  put_string(out, notice.code);
  put_string(out, notice.wording);
  put_number(out, notice.figures.size());
  for (const std::string& figure : notice.figures) {
    put_string(out, figure);
  }
}

Notice take_meaning(ByteReader& in) {
  const std::uint64_t bearing = in.number();
  const bool is_known = bearing <= static_cast<std::uint64_t>(Bearing::gap_in_switches);
  Notice notice = {is_known ? static_cast<Bearing>(bearing) : Bearing::gap,
                   std::string(in.string()),
                   std::string(in.string()),
                   {}};
  for (std::size_t left = in.number_up_to(max_entries); left > 0; --left) {
    notice.figures.emplace_back(in.string());
  }
  return notice;
}

// The first release stored only the words. These are the ones of its that bear on trust.
Notice migrate(std::string_view text) {
  struct Known {
    std::string_view words;
    Bearing bearing;
    std::string_view code;
  };
  constexpr auto known = std::to_array<Known>({
      {"the command exited with status ", Bearing::failed_command, "command-failed"},
      {"the command was killed by ", Bearing::failed_command, "command-killed"},
      {" was not recorded with every probe ", Bearing::gap, "probes-unrecorded"},
      {" ended before all of its input had been read", Bearing::gap, "conversion-stopped"},
      {" ends while its command is still running", Bearing::gap, "log-unfinished"},
      {" was sampled, so its probes fire ", Bearing::gap, "tracepoint-sampled"},
      {" has an exit but no exit_group", Bearing::gap_in_calls, "log-filtered"},
      {" does not say how long calls took", Bearing::gap_in_call_times, "no-durations"},
  });
  const auto* found = std::ranges::find_if(
      known, [&](const Known& kind) { return text.find(kind.words) != std::string_view::npos; });
  return found == known.end() ? Notice::remark("stored", "{}", text)
                              : Notice::of(found->bearing, found->code, "{}", text);
}

}  // namespace

std::string encode(const TraceReport& report) {
  std::string out;
  const std::size_t losses = std::min(report.losses().size(), max_entries);
  put_number(out, losses);
  for (std::size_t i = 0; i < losses; ++i) {
    const TraceReport::Entry& loss = report.losses()[i];
    put_number(out, std::ranges::find(loss_kinds, loss.kind) - loss_kinds.begin());
    put_string(out, loss.input);
    put_string(out, loss.first_place);
    put_string(out, loss.cause);
    put_number(out, loss.count);
  }
  const std::size_t notices = std::min(report.notices().size(), max_entries);
  put_number(out, notices);
  for (std::size_t i = 0; i < notices; ++i) {
    put_string(out, describe(report.notices()[i]));
  }
  for (std::size_t i = 0; i < notices; ++i) {
    put_meaning(out, report.notices()[i]);
  }
  return out;
}

TraceReport decode_report(std::string_view head) {
  TraceReport report;
  ByteReader in(head);
  for (std::size_t left = in.number_up_to(max_entries); left > 0; --left) {
    const std::uint64_t kind = in.number();
    const std::string_view input = in.string();
    const std::string_view place = in.string();
    const std::string_view cause = in.string();
    report.add_loss(kind < loss_kinds.size() ? loss_kinds[kind] : Loss::records_damaged, input,
                    place, cause, in.number());
  }
  std::vector<std::string_view> texts(in.number_up_to(max_entries));
  std::ranges::generate(texts, [&] { return in.string(); });
  const bool has_meanings = !in.empty();
  for (const std::string_view text : texts) {
    report.add_notice(has_meanings ? take_meaning(in) : migrate(text));
  }
  return report;
}

void add_news(TraceReport& report, const TraceReport& earlier, const TraceReport& later) {
  for (std::size_t i = 0; i < later.losses().size(); ++i) {
    const TraceReport::Entry& loss = later.losses()[i];
    const std::uint64_t told = i < earlier.losses().size() ? earlier.losses()[i].count : 0;
    report.add_loss(loss.kind, loss.input, loss.first_place, loss.cause,
                    loss.count - std::min(told, loss.count));
  }
  for (const Notice& notice : later.notices()) {
    report.add_notice(notice);
  }
}

}  // namespace dtq::recording
