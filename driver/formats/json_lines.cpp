#include "driver/formats/json_lines.h"

#include <array>
#include <set>

#include "driver/formats/amount.h"
#include "runtime/engine/output/table_rows.h"

namespace dtq {
namespace {

using Bytes = Json::Bytes;

// It goes up only if the meaning of what is written changes. New members and types do not count.
constexpr int json_version = 1;

constexpr auto doubt_names = std::to_array<std::string_view>(
    {"lost_events", "damaged_input", "fault", "truncated_value", "no_events", "stopped"});

void add_firing(Json& json, const Firing& firing) {
  json.add({{"timestamp", firing.time}, {"probe", firing.probe}});
  if (firing.pid != 0 || firing.tid != 0 || !firing.execname.empty()) {
    json.add({{"pid", firing.pid}, {"tid", firing.tid}, {"execname", Bytes{firing.execname}}});
  }
}

void write_failure(Json& json, const Failure& failure) {
  const auto operands = json.each(failure.operands, [&](const Failure::Operand& operand) {
    json.object({{"expression", operand.expression}, {"value", operand.value}});
  });
  json.begin(
      {{"message", Bytes{failure.message}}, {"operands", operands}, {"count", failure.count}});
  add_firing(json, failure.first);
  json.end();
}

class JsonWriter final : public ResultWriter {
 public:
  explicit JsonWriter(OutputFile& output) : ResultWriter(output), json_(output.text()) {
    write_header(json_);
  }

  void on_printout(const Printout& printout) override {
    json_.begin({{"type", "print"}});
    add_firing(json_, printout.firing);
    json_.add({{"text", Bytes{printout.text}}, {"values", printout.values}});
    json_.end_line();
    output().flush_if_large();
  }

  void on_report(std::uint64_t time, const std::vector<AggregationResult>& aggregations) override {
    const auto write_bin = [&](const Bin& bin) {
      const Bounds bounds = Bounds::of(bin);
      json_.object({{"low", bounds.low}, {"high", bounds.high}, {"count", bin.count}});
    };
    for (const AggregationResult& aggregation : aggregations) {
      for (const AggregationResult::Row& row : aggregation.rows) {
        json_.line({{"type", "aggregation"},
                    {"timestamp", time},
                    {"name", aggregation.name},
                    {"function", aggregation.function},
                    {"keys", row.keys},
                    {"value", row.number()},
                    {"bins", json_.each(row.bins, write_bin), aggregation.is_histogram}});
        output().flush_if_large();
      }
    }
  }

  void on_row(const Firing& firing, const TableSpec& table, const TableResult::Row& row) override {
    if (described_.insert(&table).second) {
      describe_table(table);
    }
    const auto values = [&] {
      json_.begin();
      for (std::size_t i = 0; i < row.size(); ++i) {
        json_.add({{table.columns[i].name, row[i]}});
      }
      json_.end();
    };
    json_.begin({{"type", "row"}, {"table", table.name}, {"values", values}});
    add_firing(json_, firing);
    json_.end_line();
    output().flush_if_large();
  }

  void finish(const Result& result) override {
    write_ending(json_, result);
    output().flush();
  }

 private:
  void describe_table(const TableSpec& table) {
    const auto columns = json_.each(table.columns, [&](const ColumnSpec& spec) {
      const TableResult::Column column = plain_column(spec);
      json_.object({{"name", column.name},
                    {"unit", name_of(column.unit), column.unit != TableResult::Unit::none},
                    {"key", true, column.is_key}});
    });
    json_.line({{"type", "table"}, {"table", table.name}, {"columns", columns}});
  }

  Json json_;
  std::set<const TableSpec*> described_;
};

}  // namespace

std::unique_ptr<ResultWriter> make_json_writer(OutputFile& output) {
  return std::make_unique<JsonWriter>(output);
}

void write_header(Json& json) {
  json.line({{"type", "header"}, {"version", json_version}});
}

void write_ending(Json& json, const Result& result) {
  const auto write_one = [&](const Failure& failure) { write_failure(json, failure); };
  for (const Assertion& assertion : result.assertions) {
    json.line({{"type", "assertion"},
               {"file", Bytes{assertion.file}},
               {"line", assertion.line},
               {"column", assertion.column},
               {"condition", assertion.condition},
               {"checked", assertion.check_count},
               {"failed", assertion.failure_count},
               {"failures", json.each(assertion.failures, write_one)}});
  }
  for (const Doubt& doubt : result.doubts) {
    const std::string_view kind = doubt_names[static_cast<std::size_t>(doubt.kind)];
    json.line({{"type", "doubt"}, {"kind", kind}, {"text", doubt.text}});
  }
  const auto command = [&] {
    json.object({{"status", result.command->exit_status}, {"signal", result.command->signal}});
  };
  json.line({{"type", "end"},
             {"exit", result.exit_status, result.exit_status.has_value()},
             {"command", command, result.command.has_value()}});
}

void write_json(Json& json, const Value& value) {
  const auto write_text = [&](const std::string& text) { json.write(Bytes{text}); };
  if (const auto* text = std::get_if<std::string>(&value)) {
    write_text(*text);
  } else if (const auto* stack = std::get_if<Stack>(&value)) {
    json.write(json.each(stack->frames, write_text));
  } else if (const auto* real = std::get_if<double>(&value)) {
    json.write(*real);
  } else if (const auto* number = std::get_if<std::int64_t>(&value)) {
    json.write(*number);
  } else {
    json.write(std::get<std::uint64_t>(value));
  }
}

}  // namespace dtq
