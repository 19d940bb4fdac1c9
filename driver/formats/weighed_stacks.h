// What folded stacks, pprof files and flame graphs are made of.
#pragma once

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "driver/formats/amount.h"
#include "driver/formats/result_writer.h"

namespace dtq {

inline bool is_stack(const Value& value) {
  return std::holds_alternative<Stack>(value);
}

// Or a flame graph would show a box for each instruction.
std::string_view without_offset(std::string_view frame);

// A frame without its module, unless that would leave only an address or nothing.
std::string_view function_of(std::string_view frame);

enum class Offsets : bool { dropped, kept };

// A path has the keys in their order, and a stack's frames from the outermost, as visible text.
// This is between them. It sorts before all such text, so a frame's callees follow it closely.
inline constexpr char frame_separator = '\n';
std::string path_of(std::span<const Value> keys, Offsets offsets);

// What the last word of an aggregation's name says, as in `@waited_ms`: a unit, and how many of it
// a value of 1 stands for.
std::pair<TableResult::Unit, std::int64_t> unit_in_name(std::string_view name);

// One aggregation or table.
struct WeighedStacks {
  // "@name", or the table's name.
  std::string owner;
  // An aggregating function, or the column that gives the weights.
  std::string measure;
  TableResult::Unit unit = TableResult::Unit::none;
  // How many of that unit a weight of 1 stands for.
  std::int64_t scale = 1;
  bool has_stack = false;
  // By path, which is not empty.
  std::map<std::string, Amount> weights = {};
  // How many of a path's first and last parts are other keys than its stacks, such as a thread.
  std::size_t keys_before_stacks = 0;
  std::size_t keys_after_stacks = 0;

  // Those that become equal are added up.
  void change_paths(std::string (*change)(std::string));
  Amount in_unit(const Amount& weight) const {
    return weight.is_real() ? Amount(weight.real() * static_cast<double>(scale))
                            : Amount(weight.integer() * scale);
  }
};

class StackCollector final : public Listener {
 public:
  // `format` is for messages. Throws Error if the program has no aggregation and no table.
  StackCollector(const Program& program, std::string_view format, Messenger messenger);

  void on_printout(const Printout& /*printout*/) override { has_printed_lines_ = true; }
  void on_report(std::uint64_t time, const std::vector<AggregationResult>& aggregations) override;
  void on_row(const Firing& firing, const TableSpec& table, const TableResult::Row& row) override;

  // Those that are to be shown. Each has weights, and all are finite. Throws Error if the script
  // printed nothing but lines.
  std::vector<WeighedStacks> take();
  // Throws Error if something has been heard that END would not give again.
  void require_nothing_before_end() const;

 private:
  void add(const AggregationResult& aggregation);

  const Program& program_;
  std::string format_;
  Messenger messenger_;
  // In the order in which they were first printed.
  std::vector<WeighedStacks> aggregations_;
  std::vector<const TableSpec*> specs_;
  // One for each of those.
  std::vector<WeighedStacks> tables_;
  bool has_printed_lines_ = false;
};

using StackFormat = void (*)(std::vector<WeighedStacks>&& all, OutputFile& output,
                             const Messenger& messenger);

// Collects, and writes at the end. Throws as StackCollector does.
std::unique_ptr<ResultWriter> make_stack_writer(StackFormat write, std::string_view format,
                                                OutputFile& output, const Program& program,
                                                const Messenger& messenger);

}  // namespace dtq
