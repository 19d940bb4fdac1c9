#include "driver/check/json_report.h"

#include "driver/formats/json_values.h"
#include "runtime/base/output/json_text.h"
#include "runtime/base/output/output_file.h"

namespace dtq::check {
namespace {

std::string number_or_null(const std::optional<std::int64_t>& value) {
  return value ? fmt::to_string(*value) : "null";
}

void append_changes(std::string& out, const Difference& difference) {
  for (const Change& change : difference.changes) {
    append(out, R"({{"type":"change","name":"{}","function":"{}","keys":)", difference.name,
           difference.function);
    append_json_values(out, change.cell.keys);
    if (const std::optional<Range>& bucket = change.cell.bucket) {
      append(out, R"(,"low":{},"high":{})", bucket->low, bucket->high);
    }
    append(out, ",\"old\":{},\"new\":{}}}\n", number_or_null(change.before),
           number_or_null(change.after));
  }
}

void append_finding(std::string& out, const Finding& finding) {
  append(out, R"({{"type":"check","kind":"{}","name":)", name_of(finding.kind));
  append_json_name(out, finding.name);
  if (!finding.file.empty()) {
    out += R"(,"file":)";
    append_json_text(out, finding.file);
  }
  if (finding.line > 0) {
    append(out, R"(,"line":{})", finding.line);
  }
  append(out, R"(,"outcome":"{}","status":{},"text":)", name_of(finding.outcome), finding.status);
  append_json_name(out, finding.summary);
  out += R"(,"details":)";
  append_json_values(out, std::vector<Value>(finding.details.begin(), finding.details.end()));
  out += "}\n";
}

}  // namespace

void append_json_verdict(std::string& out, const Verdict& verdict) {
  for (const Finding& finding : verdict.findings) {
    append_finding(out, finding);
    append_changes(out, finding.difference);
  }
  append(out, "{{\"type\":\"verdict\",\"passed\":{},\"status\":{}}}\n", verdict.status() == 0,
         verdict.status());
}

std::string diff_json(const std::vector<Difference>& differences,
                      const std::vector<Doubt>& doubts) {
  std::string out;
  append_json_header(out);
  for (const Difference& difference : differences) {
    append_changes(out, difference);
  }
  Result rest;
  rest.doubts = doubts;
  append_json_findings(out, rest);
  return out + "{\"type\":\"end\"}\n";
}

}  // namespace dtq::check
