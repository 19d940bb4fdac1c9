// The calling convention between compiled handlers and the engine.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "runtime/abi/batch.h"
#include "runtime/abi/builtin.h"

namespace dtq {

class Aggregation;
class Table;

// Why a clause stopped early. The numbers are DTrace's, which ERROR passes on as arg4.
enum class FaultKind : std::uint8_t {
  none = 0,
  bad_address = 1,
  illegal_operation = 3,
  division_by_zero = 4,
  out_of_scratch = 5,
  bad_size = 10,
  bad_index = 11,
  // The event lacks a field that the clause reads; the value is the field's column.
  missing_field = 100,
  // A signed result does not fit in 64 bits.
  overflow = 101,
  // An integer type does not hold a double's whole part; the value is the double.
  bad_cast = 102,
  // No error: the rest of the clause is skipped.
  abandoned = 255,
};

// D never sees a host address. Its own memory lies in these ranges, which no process can use.
namespace guest {
inline constexpr std::uint64_t globals = 0xd100'0000'0000'0000;
inline constexpr std::uint64_t locals = 0xd200'0000'0000'0000;
inline constexpr std::uint64_t thread = 0xd300'0000'0000'0000;
// Above the low 32 bits is a count of firings, so that a pointer from an earlier one leads nowhere.
inline constexpr std::uint64_t scratch = 0xd400'0000'0000'0000;
// `curthread` points here, at nothing that can be read.
inline constexpr std::uint64_t tasks = 0xd600'0000'0000'0000;
// Read-only.
inline constexpr std::uint64_t strings = 0xd500'0000'0000'0000;
// A string's id, or a thread's slot, lies above this many bits.
inline constexpr int offset_bits = 24;
inline constexpr std::uint64_t range_mask = 0xff00'0000'0000'0000;
}  // namespace guest

// What a handler needs to know about a probe.
struct ProbeEntry {
  // The clauses to run, in order, up to `end_of_clauses`.
  const std::uint32_t* clauses;
  // Provider, module, function and name.
  std::array<StringId, 4> names;
};

inline constexpr std::uint32_t end_of_clauses = ~std::uint32_t{0};
// Stands in the list of `thread_gone_probe`.
inline constexpr std::uint32_t forget_thread_clause = end_of_clauses - 1;

inline constexpr std::size_t max_witnesses = 16;

// A string that was worked out lately, or a function of strings, with the two words that it was
// made of. Each takes its place from whichever had it, so there is no search.
struct Memo {
  // There are two to the power of this.
  static constexpr int bits = 11;
  static constexpr std::uint64_t spread = 0x9e37'79b9'7f4a'7c15;

  // Frame::memo_age, plus a number from 1 for a call in the script, or 0 for a short field.
  Word tag = 0;
  Word first = 0;
  Word second = 0;
  Word result = 0;
};

// Compiled code reads and writes these members by offset.
struct Frame {
  Machine* machine = nullptr;
  const ProbeEntry* probes = nullptr;
  // The ids of Program::literals.
  const Word* literals = nullptr;
  Word* globals = nullptr;
  Word* locals = nullptr;
  // A block of Program::thread_area for each thread slot.
  Word* threads = nullptr;
  // Room for one clause's keys, arguments, queued actions and copies of structs.
  Word* temporaries = nullptr;
  Table* const* arrays = nullptr;
  Aggregation* const* aggregations = nullptr;
  Memo* memos = nullptr;
  // Its high half goes up with each sweep, after which an id may mean another string.
  Word memo_age = Word{1} << 32;
  // By action: how often an assertion has been evaluated.
  Word* assertion_checks = nullptr;
  Word wall_clock_offset = 0;

  // The row being handled.
  const Row* row = nullptr;
  // Cleared as each firing begins, and as each clause does.
  Word scratch_used = 0;
  Word scratch_of_clause = 0;
  // The text that strtok() has left; cleared as each firing begins.
  Word tokens_left = null_string;
  // A FaultKind. A service that faults sets it, and the handler then calls `report_fault`.
  Word fault = 0;
  Word fault_value = 0;
  // Set by exit(): no further clause runs.
  Word is_stopping = 0;

  // The operands of the assertion being evaluated, and a bit for each one that has been reached.
  Word witnessed = 0;
  std::array<Word, max_witnesses> witnesses = {};
  // Its action plus one, while its message is worked out: a fault there must not hide the failure.
  Word failing_assertion = 0;
};

// Runs the enabled clauses for each row. `values` holds the rows' columns.
using Handler = void (*)(Frame* frame, const Row* rows, const Word* values, std::size_t count);

// The engine's functions that compiled code calls. None of them throws.
struct Services {
  // Hash table operations, for one key width.
  struct TableAccess {
    // The key's value, or zeros if there is no such key.
    const Word* (*find)(Table*, const Word* key);
    // The same, but adds the key if it is new. Null if memory is exhausted.
    Word* (*insert)(Table*, const Word* key);
    // Assigns a one-word value; 0 removes the key. Returns 0 if memory is exhausted.
    Word (*assign)(Table*, const Word* key, Word value);
    // The words to which one sample of the key is to be added. Null if memory is exhausted.
    Word* (*words_for_sample)(Aggregation*, const Word* key);
  };
  TableAccess (*table_access)(std::size_t key_words);
  void (*erase)(Table*, const Word* key);

  // These may fault. With a `loan` other than 0, a string is not interned but lent to that.
  Word (*evaluate)(Frame*, const Builtin*, const Word* arguments, Word count, Word loan);
  void (*read_memory)(Frame*, Word address, void* into, Word size);
  void (*write_memory)(Frame*, Word address, const void* from, Word size);
  Word (*string_at)(Frame*, Word address);
  Word (*bytes_at)(Frame*, Word address, Word size);
  Word (*replace_character)(Frame*, Word string, Word index, Word character);
  void (*copy_string)(Frame*, Word string, void* into, Word size);

  Word (*intern_text)(Frame*, const void* bytes, Word most);
  Word (*intern_bytes)(Frame*, const void* bytes, Word size);
  Word (*intern_field)(Frame*, Word value);
  Word (*lend_field)(Frame*, Word value, Word loan);
  Word (*intern_stack)(Frame*, Word value);
  Word (*shorten_string)(Frame*, Word string);
  Word (*compare_strings)(Frame*, Word left, Word right);
  Word (*find_bucket)(Frame*, Word aggregation, Word bits, Word is_negative);
  // For a function that has cells. Returns 0 if memory is exhausted.
  Word (*add_sample)(Frame*, Word aggregation, Word* words, Word bits, Word is_negative);

  // Loops nest. `next_key` is for the innermost one, which it ends by giving null.
  void (*begin_loop)(Frame*, Word aggregation);
  const Word* (*next_key)(Frame*);
  // A clause with a loop keeps its queue in the engine. `gather` may fault.
  void (*gather)(Frame*, const Word* action, Word size);
  void (*commit_gathered)(Frame*, Word clause);
  void (*perform_now)(Frame*, Word action, const Word* arguments);

  // `queue` holds, for each action, its index and then its arguments.
  void (*commit)(Frame*, Word clause, const Word* queue, Word size);
  void (*report_fault)(Frame*, Word site);
  void (*report_drop)(Frame*, Word site);
  void (*forget_thread)(Frame*);
};

}  // namespace dtq
