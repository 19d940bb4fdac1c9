#include "driver/check/reports.h"
#include "driver/formats/json_lines.h"
#include "runtime/engine/output/table_rows.h"

namespace dtq::check {
namespace {

void write_changes(Json& json, const Difference& difference) {
  const Measure& measure = difference.measure;
  for (const Change& change : difference.changes) {
    json.begin({{"type", "change"},
                {"name", difference.name},
                {"function", measure.function},
                {"unit", name_of(measure.unit), measure.unit != TableResult::Unit::none},
                {"key_names", measure.key_names, is_of_table(difference.name)}});
    json.add({{"keys", change.cell.keys}});
    if (const std::optional<Bounds>& bucket = change.cell.bucket) {
      json.add({{"low", bucket->low}, {"high", bucket->high}});
    }
    json.add({{"old", change.before}, {"new", change.after}});
    if (const std::optional<Interval>& interval = change.interval) {
      json.add({{interval->is_percent ? "interval_percent" : "interval",
                 std::array{interval->low, interval->high}},
                {"may_be_noise", change.may_be_noise()}});
    }
    json.end_line();
  }
}

}  // namespace

void append_json_verdict(std::string& out, const Verdict& verdict, bool is_whole_stream) {
  Json json(out);
  if (is_whole_stream) {
    write_header(json);
  }
  for (const Finding& finding : verdict.findings) {
    json.line({{"type", "check"},
               {"kind", name_of(finding.kind)},
               {"name", finding.name},
               {"file", Json::Bytes{finding.file}, !finding.file.empty()},
               {"line", finding.line, finding.line > 0},
               {"outcome", name_of(finding.outcome)},
               {"status", finding.status},
               {"text", finding.summary},
               {"details", std::vector<Value>(finding.details.begin(), finding.details.end())}});
    write_changes(json, finding.difference);
  }
  json.line({{"type", "verdict"}, {"passed", verdict.status() == 0}, {"status", verdict.status()}});
}

std::string diff_json(const std::vector<Difference>& differences,
                      const std::vector<Doubt>& doubts) {
  std::string out;
  Json json(out);
  write_header(json);
  for (const Difference& difference : differences) {
    write_changes(json, difference);
  }
  Result rest;
  rest.doubts = doubts;
  write_ending(json, rest);
  return out;
}

}  // namespace dtq::check
