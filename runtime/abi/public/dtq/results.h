// What a run of a script gives, as plain values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace dtq {

struct Stack {
  // Innermost first, each as module`function+0xoffset.
  std::vector<std::string> frames;

  auto operator<=>(const Stack&) const = default;
};

// An integer is std::uint64_t only if its D type is a pointer, or unsigned and 64 bits wide. A
// string holds the trace's bytes, which need not be UTF-8. A struct is the string of its bytes.
using Value = std::variant<std::int64_t, std::uint64_t, std::string, Stack, double>;

// One bucket of a histogram. Both bounds are in it. The last one is open if it ends at INT64_MAX.
struct Bin {
  std::int64_t low = 0;
  std::int64_t high = 0;
  std::int64_t count = 0;
  // It reaches past INT64_MAX, and the bounds are to be cast to std::uint64_t.
  bool is_unsigned = false;

  // In a histogram of doubles, these bounds take the place of `low` and `high`. A bucket has the
  // bound that is nearer to zero and lacks the other, except that in lquantize() it always has the
  // lower one. An open end is an infinity, and both bounds of the bucket of NaNs are NaN.
  struct Range {
    double low = 0;
    double high = 0;

    bool operator==(const Range&) const = default;
  };
  std::optional<Range> range = {};

  bool operator==(const Bin&) const = default;
};

// The content of one `@name`.
struct AggregationResult {
  struct Row {
    std::vector<Value> keys;
    // As it is printed, so after normalize(). For a histogram, the sum of its counts.
    std::int64_t value = 0;
    // A histogram's buckets that are not empty, from the lowest.
    std::vector<Bin> bins;
    // The value is past INT64_MAX, and is to be cast to std::uint64_t.
    bool is_unsigned = false;

    // Set if the value is a double, such as a sum of doubles. `value` is then 0.
    std::optional<double> real = {};

    // The value in its own type.
    Value number() const {
      if (real) {
        return *real;
      }
      return is_unsigned ? Value(static_cast<std::uint64_t>(value)) : Value(value);
    }

    bool operator==(const Row&) const = default;
  };

  // Without the `@`, so it may be empty.
  std::string name;
  // "count", "quantize", "percentile" and so on.
  std::string function;
  bool is_histogram = false;
  // In the order in which they are printed.
  std::vector<Row> rows;

  bool operator==(const AggregationResult&) const = default;
};

// What row() has added to one table.
struct TableResult {
  // A percentage goes from 0 to 100.
  enum class Unit : std::uint8_t { none, nanoseconds, bytes, percent };

  struct Column {
    std::string name;
    Unit unit = Unit::none;
    // It says what a row is about, and measures nothing: a string, a stack or as_key().
    bool is_key = false;

    bool operator==(const Column&) const = default;
  };

  // A cell for each column. One that the script has left NULL has no value.
  using Row = std::vector<std::optional<Value>>;

  std::string name;
  std::vector<Column> columns;
  // In the order in which they were added.
  std::vector<Row> rows = {};
  // Those that came after the rows of all tables had filled `statesize`.
  std::uint64_t rows_left_out = 0;

  bool operator==(const TableResult&) const = default;
};

// The event on which a clause ran.
struct Firing {
  // "syscall::write:entry".
  std::string probe;
  // `timestamp`, or 0 if the trace has none.
  std::uint64_t time = 0;
  std::int32_t pid = 0;
  std::int32_t tid = 0;
  std::string execname;
};

// One way in which an assertion failed.
struct Failure {
  struct Operand {
    // As the script has it.
    std::string expression;
    Value value;

    bool operator==(const Operand&) const = default;
  };

  std::string message;
  // The values that the condition compared.
  std::vector<Operand> operands;
  // The first event that failed with this message and these values, and how many did.
  Firing first;
  std::uint64_t count = 0;
};

// One call of assert() in a script.
struct Assertion {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;
  std::string condition;
  // How often it was evaluated, and how often it did not hold.
  std::uint64_t check_count = 0;
  std::uint64_t failure_count = 0;
  // The first hundred that differ.
  std::vector<Failure> failures;
  // Its message with `...` for each value, or else "assert(CONDITION)". It is the same in each run.
  std::string name = {};
};

// A reason not to trust the answer.
struct Doubt {
  enum class Kind : std::uint8_t {
    // The recorder could not keep up.
    lost_events,
    // Part of the trace is unreadable, missing or out of order.
    damaged_input,
    // A clause stopped at a run-time fault, or the script's state was full.
    fault,
    // A string or a stack was cut short.
    truncated_value,
    // None of the trace's events matched a description of the script.
    no_events,
    // The run was asked to stop before the trace's end.
    stopped,
  };

  Kind kind = Kind::fault;
  std::string text;
  // One of dtq's own limits has changed the answer, so even a plain query ends with status 4.
  bool is_limit = false;
};

// Of a message. A `diagnostic` is the compiler's, and has its place and its own severity in its
// text. A `failure` is an assertion's.
enum class Severity : std::uint8_t { note, warning, error, diagnostic, failure };

// How a traced command ended.
struct CommandEnd {
  int exit_status = 0;
  // 0 unless a signal killed it.
  int signal = 0;

  bool has_failed() const { return exit_status != 0 || signal != 0; }
};

struct Result {
  // What the script gave to exit(), if it called that.
  std::optional<int> exit_status;
  // As END left them, in the order in which the script first names them.
  std::vector<AggregationResult> aggregations;
  // All of the script's, also those that held.
  std::vector<Assertion> assertions;
  std::vector<Doubt> doubts;
  // Unset unless a command was traced to its end.
  std::optional<CommandEnd> command;
  // Also those that have no rows, in the order in which the script first names them.
  std::vector<TableResult> tables;

  // `name` is without the `@`. Null if the script has no such aggregation.
  const AggregationResult* find(std::string_view name) const {
    for (const AggregationResult& aggregation : aggregations) {
      if (aggregation.name == name) {
        return &aggregation;
      }
    }
    return nullptr;
  }

  // Null if the script has no such table.
  const TableResult* find_table(std::string_view name) const {
    for (const TableResult& table : tables) {
      if (table.name == name) {
        return &table;
      }
    }
    return nullptr;
  }

  bool has_failures() const {
    for (const Assertion& assertion : assertions) {
      if (assertion.failure_count > 0) {
        return true;
      }
    }
    return false;
  }
};

}  // namespace dtq
