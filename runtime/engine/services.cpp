#include "runtime/engine/services.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <new>
#include <utility>

#include "runtime/base/input/cursor.h"
#include "runtime/engine/machine.h"

namespace dtq {
namespace {

// Makes a service of a function that takes a Machine. No exception may unwind through compiled
// code: a Fault goes into the frame, and anything else waits until the handler has returned.
template <auto Function>
struct Guarded;

template <typename Result, typename... Parameters, Result (*Function)(Machine&, Parameters...)>
struct Guarded<Function> {
  static Result call(Frame* frame, Parameters... arguments) {
    try {
      return Function(*frame->machine, arguments...);
    } catch (Fault& fault) {
      frame->machine->set_fault(std::move(fault));
    } catch (...) {
      frame->machine->abort(std::current_exception());
    }
    return Result();
  }
};

template <std::size_t Width>
struct TableServices {
  static const Word* find(Table* table, const Word* key) { return table->find<Width>(key); }

  static Word* insert(Table* table, const Word* key) {
    try {
      return table->insert<Width>(key);
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  }

  static Word assign(Table* table, const Word* key, Word value) {
    if (value == 0) {
      table->erase<Width>(key);
      return 1;
    }
    Word* slot = insert(table, key);
    if (slot != nullptr) {
      *slot = value;
    }
    return slot != nullptr ? 1 : 0;
  }

  static Word* words_for_sample(Aggregation* aggregation, const Word* key) {
    try {
      return aggregation->words_for_sample<Width>(key);
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  }

  static constexpr Services::TableAccess access = {find, insert, assign, words_for_sample};
};

Services::TableAccess table_access(std::size_t key_words) {
  constexpr std::array by_width = {TableServices<0>::access, TableServices<1>::access,
                                   TableServices<2>::access, TableServices<3>::access,
                                   TableServices<4>::access};
  return key_words < by_width.size() ? by_width[key_words]
                                     : TableServices<Table::any_width>::access;
}

void erase(Table* table, const Word* key) {
  table->erase(key);
}

std::string_view bytes(const void* start, Word size) {
  return {static_cast<const char*>(start), static_cast<std::size_t>(size)};
}

Word evaluate(Machine& machine, const Builtin* builtin, const Word* arguments, Word count,
              Word loan) {
  const Machine::Lending lending(machine, loan);
  return builtin->evaluate(machine, {arguments, static_cast<std::size_t>(count)});
}

void read_memory(Machine& machine, Word address, void* into, Word size) {
  machine.memory().read(address, {static_cast<char*>(into), static_cast<std::size_t>(size)});
}

void write_memory(Machine& machine, Word address, const void* from, Word size) {
  machine.memory().write(address, bytes(from, size));
}

Word string_at(Machine& machine, Word address) {
  const std::uint64_t most = machine.options().longest_string() + 1;  // to notice a longer one
  return address == 0 ? null_string : machine.make_string(machine.memory().text_at(address, most));
}

Word bytes_at(Machine& machine, Word address, Word size) {
  return machine.strings().intern(machine.memory().read(address, size));
}

Word replace_character(Machine& machine, Word string, Word index, Word character) {
  if (string == null_string) {
    throw Fault{FaultKind::bad_address, index};
  }
  if (static_cast<std::uint64_t>(index) >=
      std::max<std::uint64_t>(machine.options().string_size(), machine.text(string).size())) {
    throw Fault{FaultKind::bad_index, index};
  }
  std::string text(machine.text(string));
  if (character != 0 && std::cmp_greater(index, text.size())) {
    throw Fault{FaultKind::bad_index, index, "that is past the end of the string"};
  }
  text.resize(std::max<std::size_t>(text.size(), index + 1));
  text[index] = static_cast<char>(character);
  return machine.make_string(text.substr(0, text.find('\0')));
}

void copy_string(Machine& machine, Word string, void* into, Word size) {
  if (string == null_string) {
    throw Fault{FaultKind::bad_address};
  }
  if (std::cmp_greater(machine.text(string).size(), size)) {
    machine.note_shortened_string();
  }
  std::memset(into, 0, size);
  machine.text(string).copy(static_cast<char*>(into), size);
}

Word intern_text(Machine& machine, const void* start, Word most) {
  const std::string_view text = bytes(start, most);
  return machine.make_string(text.substr(0, text.find('\0')));
}

Word intern_bytes(Machine& machine, const void* start, Word size) {
  return machine.strings().intern(bytes(start, size));
}

Word intern_field(Machine& machine, Word value) {
  return machine.intern_field(value);
}

Word lend_field(Machine& machine, Word value, Word loan) {
  return machine.lend(loan, until_nul(machine.memory().batch().text(value)));
}

Word intern_stack(Machine& machine, Word value) {
  return machine.intern_stack(value);
}

Word shorten_string(Machine& machine, Word string) {
  return machine.make_string(machine.text(string));
}

// NULL comes before every string.
Word compare_strings(Machine& machine, Word left, Word right) {
  if (left == null_string || right == null_string) {
    return left - right;
  }
  return machine.text(left).compare(machine.text(right));
}

Word find_bucket(Machine& machine, Word aggregation, Word bits, Word is_negative) {
  return static_cast<Word>(machine.aggregation(aggregation)
                               .spec()
                               .aggregator.find_bucket(widen(bits, is_negative != 0)));
}

Word add_sample(Machine& machine, Word aggregation, Word* words, Word bits, Word is_negative) {
  return machine.aggregation(aggregation).add_sample(words, widen(bits, is_negative != 0)) ? 1 : 0;
}

void begin_loop(Machine& machine, Word aggregation) {
  machine.loops().begin(machine.aggregation(aggregation), machine.options(), machine.strings());
}

const Word* next_key(Machine& machine) {
  return machine.loops().next_key();
}

void gather(Machine& machine, const Word* action, Word size) {
  if (const Action& queued = machine.action(action[0]);
      size == 2 && queued.builtin->name == "trunc") {
    machine.loops().note_truncation(machine.aggregation(queued.aggregations[0]), action[1]);
  }
  machine.loops().gather({action, static_cast<std::size_t>(size)}, machine.options().state_size);
}

void commit_gathered(Machine& machine, Word clause) {
  machine.commit(clause, machine.loops().take_queue());
}

void perform_now(Machine& machine, Word index, const Word* arguments) {
  const Action& action = machine.action(index);
  action.builtin->perform(machine, action, {arguments, action.types.size()});
}

void commit(Machine& machine, Word clause, const Word* queue, Word size) {
  machine.commit(clause, {queue, static_cast<std::size_t>(size)});
}

void report_fault(Machine& machine, Word site) {
  machine.report_fault(site);
}

void report_drop(Machine& machine, Word site) {
  machine.report_drop(site);
}

void forget_thread(Machine& machine) {
  machine.forget_thread();
}

}  // namespace

const Services& engine_services() {
  static constexpr Services services = {
      .table_access = table_access,
      .erase = erase,
      .evaluate = Guarded<evaluate>::call,
      .read_memory = Guarded<read_memory>::call,
      .write_memory = Guarded<write_memory>::call,
      .string_at = Guarded<string_at>::call,
      .bytes_at = Guarded<bytes_at>::call,
      .replace_character = Guarded<replace_character>::call,
      .copy_string = Guarded<copy_string>::call,
      .intern_text = Guarded<intern_text>::call,
      .intern_bytes = Guarded<intern_bytes>::call,
      .intern_field = Guarded<intern_field>::call,
      .lend_field = Guarded<lend_field>::call,
      .intern_stack = Guarded<intern_stack>::call,
      .shorten_string = Guarded<shorten_string>::call,
      .compare_strings = Guarded<compare_strings>::call,
      .find_bucket = Guarded<find_bucket>::call,
      .add_sample = Guarded<add_sample>::call,
      .begin_loop = Guarded<begin_loop>::call,
      .next_key = Guarded<next_key>::call,
      .gather = Guarded<gather>::call,
      .commit_gathered = Guarded<commit_gathered>::call,
      .perform_now = Guarded<perform_now>::call,
      .commit = Guarded<commit>::call,
      .report_fault = Guarded<report_fault>::call,
      .report_drop = Guarded<report_drop>::call,
      .forget_thread = Guarded<forget_thread>::call,
  };
  return services;
}

}  // namespace dtq
