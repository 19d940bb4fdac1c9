#include "driver/formats/json_writer.h"

#include "driver/formats/json_values.h"
#include "runtime/base/output/json_text.h"
#include "runtime/engine/output/plain_values.h"

namespace dtq {

JsonWriter::JsonWriter(OutputFile& output) : ResultWriter(output) {
  append_json_header(output.text());
}

void JsonWriter::on_printout(const Printout& printout) {
  std::string& out = output().text();
  out += R"({"type":"print")";
  append_json_firing(out, printout.firing);
  out += R"(,"text":)";
  append_json_text(out, printout.text);
  out += R"(,"values":)";
  append_json_values(out, printout.values);
  out += "}\n";
  output().flush_if_large();
}

void JsonWriter::on_report(std::uint64_t time, const std::vector<AggregationResult>& aggregations) {
  std::string& out = output().text();
  for (const AggregationResult& aggregation : aggregations) {
    for (const AggregationResult::Row& row : aggregation.rows) {
      append(out, R"({{"type":"aggregation","timestamp":{},"name":"{}","function":"{}","keys":)",
             time, aggregation.name, aggregation.function);
      append_json_values(out, row.keys);
      append(out, R"(,"value":{})", value_of(row));
      if (aggregation.is_histogram) {
        out += R"(,"bins":)";
        append_json_bins(out, row.bins);
      }
      out += "}\n";
      output().flush_if_large();
    }
  }
}

void JsonWriter::finish(const Result& result) {
  std::string& out = output().text();
  append_json_findings(out, result);
  out += R"({"type":"end")";
  if (result.exit_status) {
    append(out, R"(,"exit":{})", *result.exit_status);
  }
  if (result.command) {
    append(out, R"(,"command":{{"status":{},"signal":{}}})", result.command->exit_status,
           result.command->signal);
  }
  out += "}\n";
  output().flush();
}

}  // namespace dtq
