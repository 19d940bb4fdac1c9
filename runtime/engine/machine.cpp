#include "runtime/engine/machine.h"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <ctime>

#include "runtime/abi/event_feed.h"
#include "runtime/base/clock.h"
#include "runtime/base/input/byte_vector.h"
#include "runtime/base/input/cursor.h"
#include "runtime/base/spelling.h"

namespace dtq {

Machine::Machine(const Program& program, const Catalogue& catalogue, StringPool& strings,
                 OutputFile& output, Messenger messenger)
    : program_(program),
      catalogue_(catalogue),
      strings_(strings),
      output_(output),
      // What the script printed before a message comes before it on a terminal too.
      messenger_([&output, tell = std::move(messenger)](Severity severity, std::string_view text) {
        output.flush();
        tell(severity, text);
      }),
      options_(program.options),
      tracer_{getpid(), getppid(), getuid(), getgid()},
      own_thread_{.slot = 0, .pid = getpid(), .tid = gettid(), .execname = strings.pin("dtq")},
      cpu_column_(program.plan.integer_column("cpu")),
      dispatch_(program, catalogue, strings),
      budget_{options_.state_size},
      variables_(program, budget_, frame_),
      memory_(options_, frame_, variables_, strings),
      speculations_(options_),
      random_(options_.random_seed),
      incidents_(program, messenger_),
      assertions_(program, messenger_) {
  for (const std::string& literal : program.literals) {
    literals_.push_back(strings.pin(literal));
  }
  for (const AggregationSpec& spec : program.aggregations) {
    aggregation_list_.push_back(&aggregations_.emplace_back(spec, budget_));
  }
  for (std::size_t i = 0; i < program.loans; ++i) {
    loans_.push_back({strings.add_loan()});
  }
  memos_.resize(program.memo_sites > 0 || program.interned_columns != 0 ? 1 << Memo::bits : 0);
  frame_.memos = memos_.data();
  frame_.machine = this;
  frame_.assertion_checks = assertions_.checks();
  frame_.literals = literals_.data();
  frame_.aggregations = aggregation_list_.data();
}

void Machine::set_source(EventFeed& source) {
  source_ = &source;
  if (const std::optional<Tracer>& tracer = source.info().tracer) {
    tracer_ = *tracer;
    own_thread_.pid = tracer->pid;
    own_thread_.tid = tracer->pid;
  }
}

Symbol Machine::find_symbol(AddressSpace space, std::uint64_t address) {
  return source_ != nullptr ? source_->find_symbol(*frame_.row, space, address)
                            : Symbol{.offset = address};
}

Symbol Machine::find_kept_symbol(AddressSpace space, std::uint64_t address) {
  if (source_ == nullptr || (space == AddressSpace::user && !program_.target_pid)) {
    return {.offset = address};
  }
  Row row = *frame_.row;
  row.thread.pid = program_.target_pid.value_or(0);
  row.thread.tid = row.thread.pid;
  return source_->find_symbol(row, space, address);
}

void Machine::note_truncated_stack() {
  const std::pair event = {frame_.row, frame_.row->time};
  truncated_stacks_ += std::exchange(last_truncated_, event) != event ? 1 : 0;
}

void Machine::handle(const Batch& batch, std::size_t first, std::size_t end) {
  const std::span<const Row> rows = batch.rows().subspan(first, end - first);
  frame_.probes = dispatch_.entries();
  variables_.admit(batch.highest_slot());
  memory_.set_batch(batch);
  ++turn_;
  if (strings_.is_large()) {
    expect_strings(batch, first, end);
  }
  program_.handler(&frame_, rows.data(), batch.values(first), rows.size());
  std::ranges::for_each(aggregation_list_, &Aggregation::settle);
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

void Machine::expect_strings(const Batch& batch, std::size_t first, std::size_t end) {
  std::vector<std::string_view> texts;
  for (ColumnMask rest = program_.interned_columns; rest != 0; rest &= rest - 1) {
    texts.resize(end - first);
    for (std::size_t row = first; row < end; ++row) {
      texts[row - first] = batch.text(batch.values(row)[std::countr_zero(rest)]);
    }
    strings_.expect(texts);
  }
}

void Machine::append_own_row(Batch& batch, ProbeId probe, Time time,
                             const ThreadIdentity& thread) const {
  batch.append(probe, time, thread);
  const CapturePlan& plan = program_.plan;
  batch.set_string(plan.string_column("stack"), "");
  batch.set_string(plan.string_column("ustack"), "");
  batch.set_string(plan.string_column("cgroup"), "<unknown>");
  if (thread.slot != own_thread_.slot) {
    return;
  }
  batch.set(cpu_column_, 0);  // whichever it is, so that output is repeatable
  batch.set(plan.integer_column("ppid"), tracer_.ppid);
  batch.set(plan.integer_column("uid"), tracer_.uid);
  batch.set(plan.integer_column("gid"), tracer_.gid);
  if (const Column column = plan.integer_column("vtimestamp")) {
    batch.set(column, static_cast<Word>(read_clock(CLOCK_THREAD_CPUTIME_ID)));
  }
}

void Machine::fire(ProbeId probe, Time time) {
  Batch batch(program_.plan);
  append_own_row(batch, probe, time, own_thread_);
  handle(batch, 0, 1);
}

std::optional<Word> Machine::current_value(Column column) const {
  if (!column || (frame_.row->missing & column.mask()) != 0) {
    return std::nullopt;
  }
  const Batch& batch = memory_.batch();
  return batch.values(frame_.row - batch.rows().data())[column.index()];
}

void Machine::set_fault(Fault fault) {
  frame_.fault = static_cast<Word>(fault.kind);
  frame_.fault_value = fault.value;
  fault_detail_ = std::move(fault.detail);
}

void Machine::report_fault(std::size_t site) {
  const Fault fault = {static_cast<FaultKind>(std::exchange(frame_.fault, 0)), frame_.fault_value,
                       std::exchange(fault_detail_, {})};
  speculation_ = 0;
  loops_.abandon();
  if (frame_.failing_assertion != 0) {
    fail_assertion(action(frame_.failing_assertion - 1), "");
  }
  // A library's clause faults where the trace lacks a fact, which it then reports as unknown.
  if (fault.kind == FaultKind::abandoned || is_rehearsing() ||
      is_library_clause(program_, program_.sites[site].clause)) {
    return;
  }
  if (fault_sink_) {
    fault_sink_(*frame_.row, site, fault);
  } else {
    tell_of_fault(site, frame_.row->probe, fault);
  }
  const bool has_error_clause = *frame_.probes[error_probe].clauses != end_of_clauses;
  if (has_error_clause && frame_.row->probe != error_probe) {
    fire_error(program_.sites[site], fault);
  }
}

// ERROR fires in the thread that faulted, between two clauses of the interrupted firing.
void Machine::fire_error(const Site& site, const Fault& fault) {
  const Row* row = frame_.row;
  const Batch& interrupted = memory_.batch();
  const Word tokens_left = frame_.tokens_left;
  const Word scratch_used = frame_.scratch_used;
  GuestMemory::Scratch scratch = std::exchange(memory_.scratch(), {});
  const std::vector<Word> locals(frame_.locals, frame_.locals + program_.local_area.words);

  Batch batch(program_.plan);
  append_own_row(batch, error_probe, row->time, row->thread);
  for (const Field& field : catalogue_.own_signature()->fields) {
    const Column column = program_.plan.integer_column(field.name);
    if (const std::optional<Word> value = current_value(column)) {
      batch.set(column, *value);
    }
  }
  int index = 0;
  for (const Word argument :
       {Word{row->probe}, static_cast<Word>(site.clause), static_cast<Word>(site.line),
        static_cast<Word>(fault.kind), fault.value}) {
    batch.set(program_.plan.argument_column(++index), argument);
  }
  handle(batch, 0, 1);

  std::ranges::copy(locals, frame_.locals);
  memory_.set_batch(interrupted);
  ++turn_;
  frame_.row = row;
  frame_.tokens_left = tokens_left;
  frame_.scratch_used = scratch_used;
  memory_.scratch() = std::move(scratch);
}

void Machine::report_drop(std::size_t site) {
  incidents_.add_drop(site);
  // Strings that are no longer held may be what fills the state. If not, sweep ever more rarely.
  if (std::has_single_bit(++drops_)) {
    next_reclaim_ = 0;
  }
}

void Machine::add_counts_of(const Machine& other) {
  incidents_.add_drops_of(other.incidents_);
  memory_.add_cut_strings(other.memory_.cut_strings());
  shortened_strings_ += other.shortened_strings_;
  truncated_stacks_ += other.truncated_stacks_;
}

void Machine::abort(std::exception_ptr failure) {
  failure_ = std::move(failure);
  frame_.is_stopping = 1;
}

void Machine::request_exit(int status) {
  exit_ = {status, frame_.row->time};
  frame_.is_stopping = is_finishing_ ? 0 : 1;  // every END clause runs
}

Word Machine::make_string(std::string_view text) {
  if (next_loan_ == 0) {
    return strings_.intern(within_limit(text));
  }
  return lend(next_loan_, loans_[next_loan_ - 1].copy = text);
}

// Most keys are a few short words. Hashing and comparing those by their length would cost several
// mispredicted branches.
Word Machine::intern_field(Word value) {
  const std::string_view text = memory_.batch().text(value);
  if (text.size() > std::min(Batch::text_padding, options_.longest_string())) {
    return make_string(until_nul(text));
  }
  constexpr ByteVector places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const auto [first, second] = std::bit_cast<std::array<Word, 2>>(
      load_vector(text.data()) & (places < static_cast<std::int8_t>(text.size())));
  Memo& memo = memos_[((first * Memo::spread) ^ second) * Memo::spread >> (64 - Memo::bits)];
  if (((memo.tag ^ frame_.memo_age) | (memo.first ^ first) | (memo.second ^ second)) != 0) {
    memo = {frame_.memo_age, first, second, make_string(until_nul(text))};
  }
  return memo.result;
}

// A recording may have been made by anything, and so may lack the last newline.
StringId Machine::intern_stack(Word value) {
  KnownStack& known = known_stacks_[static_cast<std::uint64_t>(value) % 251];
  if (known.turn != turn_ || known.value != value) {
    const std::string_view text = memory_.batch().text(value);
    known = {turn_, value,
             text.empty() || text.ends_with('\n') ? strings_.intern(text)
                                                  : strings_.intern(std::string(text) + '\n')};
  }
  return known.id;
}

void Machine::sweep() {
  const auto mark = [&](std::span<const Word> words) {
    for (const Word word : words) {
      strings_.mark(word);
      strings_.mark(string_behind(word));
    }
  };
  variables_.remove_orphans();
  variables_.for_each_held(mark);
  speculations_.for_each_held(mark);
  for (const Aggregation& aggregation : aggregations_) {
    aggregation.for_each_held(mark);
  }
  strings_.sweep();
  frame_.memo_age += Word{1} << 32;
  budget_.string_bytes = strings_.memory_bytes();
  // Waiting until half as much again has come keeps the cost in proportion to the work done.
  const std::size_t least_growth = std::min<std::size_t>(std::size_t{4} << 20, budget_.limit / 4);
  next_reclaim_ = budget_.used() + std::max(budget_.used() / 2, least_growth);
}

void Machine::conclude(Time time) {
  frame_.is_stopping = 0;
  is_finishing_ = true;
  fire(end_probe, time);
  end_table();
  output_.text() += '\n';
  report_time_ = time;
  for (std::size_t i = 0; prints_at_end_ && i < aggregations_.size(); ++i) {
    const std::size_t id = options_.sort_in_reverse ? aggregations_.size() - 1 - i : i;
    if (!aggregations_[id].is_printed() && !aggregations_[id].spec().is_read_by_loop) {
      print_report({&id, 1}, std::nullopt);
    }
  }
}

void Machine::finish(Time time) {
  if (part_.hand_over) {
    part_.hand_over(*this);
  }
  if (part_.stage != RunPart::Stage::events) {
    conclude(time);
  }
  end_table();
  flush();
  assertions_.summarise();
  incidents_.summarise();
  for (const Doubt& shortfall : shortfalls()) {
    messenger_(Severity::warning, shortfall.text);
  }
}

std::vector<Doubt> Machine::shortfalls() const {
  std::vector<Doubt> all;
  const auto add = [&](Doubt::Kind kind, bool is_limit, std::uint64_t count, std::string_view noun,
                       std::string_view rest) {
    if (count > 0) {
      all.push_back({kind, fmt::format("{} {}", counted(count, noun), rest), is_limit});
    }
  };
  using enum Doubt::Kind;
  // With no trace, nothing can go past a limit but what the script itself has written down.
  const bool has_trace = source_ != nullptr;
  add(fault, has_trace, speculations_.failures(), "failed speculation",
      "(none was free); raise -x nspec");
  add(fault, has_trace, speculations_.drops(), "speculative drop",
      "(the speculation was full); raise -x specsize");
  add(truncated_value, has_trace, shortened_strings_, "string",
      fmt::format("cut to {} bytes; raise -x strsize", options_.string_size()));
  add(truncated_value, has_trace && source_->info().is_live, memory_.cut_strings(), "string",
      "read only in part, since the trace holds no more (strace keeps more with -s, and a live "
      "run with -x copysize)");
  add(truncated_value, false, truncated_stacks_, "user stack",
      "cut short at [truncated], since too few bytes were copied; raise -x ustacksize when "
      "tracing, or SIZE in `perf record --call-graph dwarf,SIZE`");
  return all;
}

bool Machine::is_live() const {
  return source_ != nullptr && source_->info().is_live;
}

std::vector<Doubt> Machine::doubts() const {
  std::vector<Doubt> all = incidents_.doubts(source_ != nullptr);
  std::ranges::move(shortfalls(), std::back_inserter(all));
  return all;
}

}  // namespace dtq
