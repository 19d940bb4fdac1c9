// A compiled script: machine code, and what the engine must set up around it.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/abi/aggregator.h"
#include "runtime/abi/builtin.h"
#include "runtime/abi/capture_plan.h"
#include "runtime/abi/frame.h"
#include "runtime/abi/options.h"
#include "runtime/abi/print_format.h"
#include "runtime/abi/type.h"

namespace dtq {

// A place in a script where something can go wrong at run time.
struct Site {
  std::string file;
  std::size_t line;
  std::size_t column;
  std::size_t clause;
};

// An operand of an assertion's condition.
struct Witness {
  std::string text;
  Type type;
  // Otherwise the value is in the frame.
  std::optional<Word> constant = {};
};

struct AssertionSpec {
  Site place;
  std::string condition;
  std::vector<Witness> witnesses = {};
};

struct ColumnSpec {
  // From `key` on, they are those of as_key() and its kin.
  enum class Form : std::uint8_t {
    // The script gives it nothing but NULL.
    unknown,
    text,
    stack,
    number,
    key,
    decimal,
    duration,
    seconds,
    size,
    percent,
  };

  std::string name;
  Form form = Form::unknown;
  // For `decimal`, `seconds` and `percent`.
  int decimals = 0;
};

struct TableSpec {
  std::string name;
  std::vector<ColumnSpec> columns = {};
};

// One call of row().
struct RowSpec {
  // All calls that can run, and name the same table, have the same one.
  std::shared_ptr<TableSpec> table;
  // For each column, whether its word is followed by one that is 1 if the number stands for NULL.
  std::vector<bool> have_null_flags = {};
};

// One call of an action.
struct Action {
  const Builtin* builtin;
  // The type of each word that the action receives.
  std::vector<Type> types = {};
  // For each of those, whether it is a string that stands in the script.
  std::vector<bool> are_literals = {};
  std::optional<PrintFormat> format = {};
  std::vector<std::size_t> aggregations = {};
  std::size_t site = 0;
  std::optional<AssertionSpec> assertion = {};
  std::optional<RowSpec> row = {};
  // These two are known only in a script that calls row(). A constant condition makes a call dead.
  bool is_dead = false;
  bool is_in_end = false;
};

struct AggregationSpec {
  std::string name;
  // One word each. A composite key is its bytes, as a string.
  std::vector<Type> keys;
  Aggregator aggregator;
  // A loop runs over it or reads it, so it is not printed at the end.
  bool is_read_by_loop = false;
};

struct ArraySpec {
  // A `self->` array's first key is the thread's serial number.
  bool is_thread_local;
  std::size_t key_words;
  std::size_t value_words;
};

// The variables of one scope. Structs and arrays come first, and only they have guest addresses.
struct VariableArea {
  std::size_t words = 0;
  std::size_t addressable_words = 0;
  // The words that begin as "" and not as 0.
  std::vector<std::size_t> empty_strings = {};
};

struct ClauseSpec {
  // Indexes into the plan's enablings.
  std::vector<std::size_t> enablings;
  // The name of the script that it stands in.
  std::string script;
};

struct Tick {
  ProbeId probe;
  Time period;
};

// How the rows can be shared among machines whose aggregations are added up at the end.
enum class Sharing : std::uint8_t { none, by_thread, by_batch };

struct Program {
  Options options;
  CapturePlan plan;
  std::vector<ClauseSpec> clauses;
  std::vector<Tick> ticks;
  Sharing sharing = Sharing::none;
  // $target, if there is one.
  std::optional<std::int32_t> target_pid;

  std::vector<std::string> literals;
  VariableArea global_area;
  VariableArea local_area;
  VariableArea thread_area;
  // Where in that area the thread's serial number is, if the script has `self->` arrays.
  std::optional<std::size_t> thread_serial_word;
  std::size_t temporary_words = 0;
  // How many places in the code lend a string, and how many use Frame::memos.
  std::size_t loans = 0;
  std::size_t memo_sites = 0;
  // The columns whose texts the code interns.
  ColumnMask interned_columns = 0;
  std::vector<ArraySpec> arrays;
  std::vector<AggregationSpec> aggregations;
  std::vector<Action> actions;
  std::vector<Site> sites;

  Handler handler = nullptr;
  // What `handler` and the Types point into.
  std::shared_ptr<const void> code;
  std::shared_ptr<const void> types;
};

}  // namespace dtq
