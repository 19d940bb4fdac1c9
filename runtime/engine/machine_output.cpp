// The half of the Machine that performs a clause's actions and hands on what they print.
#include <algorithm>
#include <functional>
#include <utility>

#include "runtime/engine/machine.h"
#include "runtime/engine/output/plain_values.h"
#include "runtime/engine/output/report_text.h"

namespace dtq {
namespace {

// Calls `visit` with each action in a queue, and its arguments.
template <typename Visit>
void for_each_action(const Program& program, std::span<const Word> queue, Visit visit) {
  while (!queue.empty()) {
    const Action& action = program.actions[queue[0]];
    visit(action, queue.subspan(1, action.types.size()));
    queue = queue.subspan(1 + action.types.size());
  }
}

// printa() is not among them, since it may have nothing to show.
bool writes_text(const Builtin& builtin) {
  return builtin.effect == Effect::records || builtin.effect == Effect::destructive ||
         builtin.name == "ftruncate";
}

}  // namespace

Origin Machine::current_origin(std::size_t clause) const {
  const Row& row = *frame_.row;
  return {clause,   row.probe,      row.thread.tid,     current_value(cpu_column_),
          row.time, row.thread.pid, row.thread.execname};
}

Firing Machine::firing_of(const Origin& origin) const {
  const Probe& probe = catalogue_[origin.probe];
  if (probe.signature == catalogue_.own_signature() && origin.probe != error_probe) {
    return {probe.name.text(), origin.time, 0, 0,
            ""};  // dtq's own ids would differ from run to run
  }
  return {probe.name.text(), origin.time, origin.pid, origin.tid,
          std::string(text(origin.execname))};
}

void Machine::commit(std::size_t clause, std::span<const Word> queue) {
  const Origin origin = current_origin(clause);
  if (const Word id = std::exchange(speculation_, 0); id != 0) {
    std::size_t bytes = queue.size_bytes();
    for_each_action(program_, queue, [&](const Action& action, Arguments arguments) {
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Type type = action.types[i];
        bytes += type.is_string() || type.is_composite() ? text(arguments[i]).size() : 0;
      }
    });
    speculations_.add(id, {origin, {queue.begin(), queue.end()}}, bytes);
    return;
  }
  play(origin, queue);
  while (!to_replay_.empty()) {
    for (const Record& record : std::exchange(to_replay_, {})) {
      play(record.origin, record.queue);
    }
  }
}

void Machine::replay(std::vector<Record> records) {
  std::ranges::move(records, std::back_inserter(to_replay_));
}

void Machine::play(const Origin& origin, std::span<const Word> queue) {
  if (is_rehearsing()) {
    for_each_action(program_, queue, [&](const Action& action, Arguments arguments) {
      if (action.builtin->name == "setopt" || action.builtin->name == "normalize") {
        perform(origin, action, arguments);
      }
    });
    return;
  }
  bool has_line = queue.empty();
  for_each_action(program_, queue, [&](const Action& action, Arguments /*arguments*/) {
    const Effect effect = action.builtin->effect;
    has_line |= effect != Effect::commits && effect != Effect::discards && !action.row;
  });
  if (has_line && (!options_.quiet || options_.flow_indent)) {
    end_table();
  }
  const ProbeName& probe = catalogue_[origin.probe].name;
  if (has_line) {
    probe_lines_.begin(output_.text(), origin, probe, options_);
  }
  for_each_action(program_, queue, [&](const Action& action, Arguments arguments) {
    perform(origin, action, arguments);
  });
  if (listener_ != nullptr && queue.empty() && !options_.quiet) {
    printout_ = {firing_of(origin), {}, {}};
  }
  end_printout();
  if (has_line && !options_.quiet) {
    end_table();
    output_.text() += '\n';
  }
  table_text_.write_if_many();
  output_.flush_if_large();
}

void Machine::perform(const Origin& origin, const Action& action, Arguments arguments) {
  if (action.row) {
    add_row(origin, action, arguments);
    return;
  }
  if (writes_text(*action.builtin)) {
    end_table();
  }
  const bool is_heard = listener_ != nullptr && action.builtin->effect == Effect::records;
  const std::size_t begin = output_.text().size();
  report_time_ = origin.time;
  try {
    action.builtin->perform(*this, action, arguments);
  } catch (const Fault& failure) {
    incidents_.add_failure(action.site, catalogue_[origin.probe].name, failure.detail);
    return;
  }
  if (!is_heard) {
    return;
  }
  if (!printout_) {
    printout_ = {firing_of(origin), {}, {}};
  }
  printout_->text.append(output_.text(), begin);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    printout_->values.push_back(plain_value(action.types[i], arguments[i], strings_));
  }
  if (printout_->text.ends_with('\n')) {
    end_printout();
  }
}

void Machine::add_row(const Origin& origin, const Action& action, Arguments arguments) {
  const TableSpec& table = *action.row->table;
  TableResult::Row row = plain_row(action, arguments, strings_);
  if (listener_ != nullptr) {
    end_printout();
    listener_->on_row(firing_of(origin), table, row);
  }
  if (kept_tables_ != nullptr) {
    kept_tables_->add(table, row);
  }
  if (!output_.goes_nowhere()) {
    const bool is_from_event = catalogue_[origin.probe].signature != catalogue_.own_signature();
    table_text_.add(table, std::move(row), is_from_event);
  }
}

void Machine::end_printout() {
  if (printout_) {
    listener_->on_printout(*std::exchange(printout_, std::nullopt));
  }
}

void Machine::print_report(std::span<const std::size_t> ids,
                           const std::optional<PrintFormat>& format) {
  std::vector<const Aggregation*> columns;
  columns.reserve(ids.size());
  for (const std::size_t id : ids) {
    columns.push_back(&aggregation(id));
  }
  // As in DTrace, a printa() that has nothing to show does not count.
  if (std::ranges::all_of(columns, [](const auto* one) { return one->table().size() == 0; })) {
    return;
  }
  end_table();
  // An empty format is for the listener alone, so nothing need be sorted for the text.
  if (!format || !format->conversions.empty() || !format->suffix.empty()) {
    write_report(output_, Report(columns, options_, strings_), format, strings_,
                 {options_.stack_indent, std::bind_front(&Machine::find_kept_symbol, this)});
  }
  std::vector<AggregationResult> heard;
  for (const std::size_t id : ids) {
    aggregations_[id].mark_printed();
    if (listener_ != nullptr) {
      heard.push_back(plain_aggregation(aggregations_[id], options_, strings_));
    }
  }
  if (listener_ != nullptr) {
    end_printout();
    listener_->on_report(report_time_, heard);
  }
}

std::vector<AggregationResult> Machine::plain_aggregations() const {
  std::vector<AggregationResult> all;
  all.reserve(aggregations_.size());
  for (const Aggregation& aggregation : aggregations_) {
    all.push_back(plain_aggregation(aggregation, options_, strings_));
  }
  return all;
}

void Machine::fail_assertion(const Action& action, std::string message) {
  frame_.failing_assertion = 0;
  if (is_rehearsing()) {
    return;
  }
  const AssertionSpec& spec = *action.assertion;
  Failure failure = {std::move(message), {}, firing_of(current_origin(spec.place.clause)), 1};
  for (std::size_t i = 0; i < spec.witnesses.size(); ++i) {
    const Witness& witness = spec.witnesses[i];
    const bool is_known = witness.constant || ((frame_.witnessed >> i) & 1) != 0;
    if (is_known &&
        std::ranges::count(failure.operands, witness.text, &Failure::Operand::expression) == 0) {
      // An expression is computed in 64 bits, whatever its type, and a NULL string shows as 0.
      const Word word = witness.constant.value_or(frame_.witnesses[i]);
      const bool is_narrow = witness.type.is_integer() && witness.type->size < sizeof(Word);
      const bool is_plain = witness.type.is_string() ? word == null_string : is_narrow;
      failure.operands.push_back(
          {witness.text, is_plain ? Value(word) : plain_value(witness.type, word, strings_)});
    }
  }
  assertions_.add(action, std::move(failure));
}

void Machine::flush() {
  if (has_pauses_) {
    table_text_.write_before_waiting();
  } else {
    table_text_.write_if_awaited();
  }
  output_.flush();
  // A run that may yet start over must keep even a format's header to itself.
  if (listener_ != nullptr && program_.plan.acts_before_end) {
    listener_->on_pause();
  }
}

}  // namespace dtq
