// The descriptor of a built-in function: all that the checker, the emitter, the engine and the
// reference manual know about it. stdlib/ holds the table.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/aggregator.h"
#include "runtime/base/word.h"

namespace dtq {

class Machine;
struct Action;

// What a parameter accepts, and what the function then receives.
enum class Takes : std::uint8_t {
  // A D type, named by the parameter; receives one word. A `string` is never NULL.
  typed,
  // An integer or a double; receives it, then 1 if it is a double.
  number,
  // A string in RE2's syntax, so a literal keeps the escapes that RE2 reads otherwise than C.
  pattern,
  // A string or NULL.
  string_or_null,
  // A pointer that is written through, which a string cannot be.
  destination,
  // An integer or a pointer, as a guest address.
  address,
  // Anything that can be traced; receives one word, which for a struct is its bytes as a string.
  value,
  // An address of code, or what `caller`, func() and their kin give; receives the name of its
  // frame.
  kernel_address,
  user_address,
  // A pointer; receives the address, then the bytes pointed to as a string.
  pointee,
  // A constant number of bytes to read at the address before it; receives them as a string.
  byte_count,
  // A number of bytes of scratch memory to take.
  scratch_size,
  // An integer known when the script is compiled.
  constant,
  // A literal format and all the arguments that it converts; receives the arguments.
  format,
  // Pairs of a column's name and a value, up to the last argument.
  cells,
  // One aggregation; see Action::aggregations.
  aggregation,
  // An aggregation to read, with keys if the parameter's name shows any; receives its index, then
  // the keys.
  readable_aggregation,
  // An optional literal format, then one or more aggregations with the same keys.
  report,
};

struct Parameter {
  Takes takes;
  std::string_view type;
  std::string_view name;
  bool is_optional = false;
};

// How a call bears on the rest of its clause and on the capture plan.
enum class Effect : std::uint8_t {
  none,
  // Reads the traced process's memory, so the trace must hold it.
  copies_in,
  // Asks the source for the name of an address.
  reads_symbols,
  // Adds to the clause's output.
  records,
  // Works on aggregations or options, which cannot be put off by a speculation.
  manages,
  // Changes the world outside dtq, and needs -w.
  destructive,
  // Destructive, and only for a process that is still running.
  controls_process,
  // Performed at once, if its first argument is false, so that no later fault can hide it.
  asserts,
  exits,
  speculates,
  commits,
  discards,
};

using Arguments = std::span<const Word>;

// What is known of an argument when the script is compiled.
struct Literal {
  std::optional<std::string> text;
  std::optional<Word> number;
};

struct Builtin {
  std::string_view name;
  // A type; or "number", which is a double or an int64_t as its first argument is.
  std::string_view result = "void";
  std::vector<Parameter> parameters = {};
  Effect effect = Effect::none;
  // Runs where the call stands, and may throw Fault.
  Word (*evaluate)(Machine&, Arguments) = nullptr;
  // Runs when a call is compiled. It throws Error if a constant argument makes no sense.
  void (*validate)(std::span<const Literal>) = nullptr;
  // Makes the function an action: this runs when the clause has ended without a fault.
  void (*perform)(Machine&, const Action&, Arguments) = nullptr;
  // Makes it an aggregating function, which the emitter expands in line.
  std::optional<AggregatingFunction> aggregates = {};
  // It uses nothing but the text of its strings, and makes at most one, which it returns. So all
  // of those may be lent. Without an effect, its result depends on its arguments alone.
  bool only_reads_text = false;
  // Oracle's DTrace lacks it, so a script may have a variable of the same name.
  bool is_addition = false;
  std::string_view doc = {};
  // Whether it neither reads nor changes anything that outlives the firing.
  bool is_stateless = false;
};

// "string substr(string text, int start, [int length])".
std::string prototype_of(const Builtin& builtin);

}  // namespace dtq
