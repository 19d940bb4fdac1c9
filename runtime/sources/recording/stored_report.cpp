#include "runtime/sources/recording/stored_report.h"

#include <algorithm>
#include <array>

#include "runtime/sources/recording/bytes.h"

namespace dtq::recording {
namespace {

// By their number in the file.
constexpr std::array loss_kinds = {Loss::events_lost, Loss::records_damaged, Loss::input_truncated,
                                   Loss::events_out_of_order};

// A report is searched for each entry that is added to it.
constexpr std::size_t max_entries = 4096;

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
    put_string(out, report.notices()[i]);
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
  for (std::size_t left = in.number_up_to(max_entries); left > 0; --left) {
    report.add_notice(std::string(in.string()));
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
  for (const std::string& notice : later.notices()) {
    report.add_notice(notice);
  }
}

}  // namespace dtq::recording
