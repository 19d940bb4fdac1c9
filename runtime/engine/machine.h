#pragma once

#include <any>
#include <array>
#include <deque>
#include <exception>
#include <optional>
#include <random>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/program.h"
#include "runtime/abi/symbol.h"
#include "runtime/base/output/output_file.h"
#include "runtime/engine/aggregations/aggregation.h"
#include "runtime/engine/assertions.h"
#include "runtime/engine/dispatch_table.h"
#include "runtime/engine/incidents.h"
#include "runtime/engine/listener.h"
#include "runtime/engine/loops.h"
#include "runtime/engine/output/table_rows.h"
#include "runtime/engine/output/table_text.h"
#include "runtime/engine/recent_calls.h"
#include "runtime/engine/run_part.h"
#include "runtime/engine/speculations.h"
#include "runtime/engine/state/guest_memory.h"

namespace dtq {

class EventFeed;

// A running program: its state, and what its handler and the built-in functions call on. It
// belongs to one thread.
class Machine {
 public:
  Machine(const Program& program, const Catalogue& catalogue, StringPool& strings,
          OutputFile& output, Messenger messenger);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  // Running.

  void set_wall_clock_offset(Word offset) { frame_.wall_clock_offset = offset; }
  // It outlives the run.
  void set_source(EventFeed& source);
  // Likewise.
  void set_listener(Listener* listener) { listener_ = listener; }
  void set_part(RunPart part) { part_ = std::move(part); }
  // It outlives the run, and gets a copy of each row of a table.
  void keep_rows_in(KeptTables& tables) { kept_tables_ = &tables; }
  // The events come without waiting. So rows can wait for those that follow, and their layout does
  // not depend on where a batch ends.
  void expect_no_pauses() { has_pauses_ = false; }
  // Whether the aggregations that the script has not printed are printed after END.
  void print_at_end(bool prints) { prints_at_end_ = prints; }
  // Hands on all output so far.
  void flush();
  // Runs the clauses for some of a batch's rows, or until one of them exits.
  void handle(const Batch& batch, std::size_t first, std::size_t end);
  // Fires BEGIN, END or a tick, in dtq's own thread.
  void fire(ProbeId probe, Time time);
  // Frees strings and elements that nothing holds, if enough may have piled up.
  void reclaim() {
    if (strings_.memory_bytes() + budget_.table_bytes >= next_reclaim_) {
      sweep();
    }
  }
  void sweep();
  // Fires END, prints the aggregations that the script has not, and tells of drops.
  void finish(Time time);

  // Writes the rows that wait. For a run that fails, and so does not get as far as finish().
  void end_table() { table_text_.end(); }

  void tell(Severity severity, std::string_view text) { messenger_(severity, text); }

  struct Exit {
    int status;
    Time time;
  };
  const std::optional<Exit>& exit() const { return exit_; }
  // All that cast doubt on the answer within the script itself.
  std::vector<Doubt> doubts() const;
  std::vector<AggregationResult> plain_aggregations() const;

  // For sharing the work with other machines.

  const Catalogue& catalogue() const { return catalogue_; }
  using FaultSink = std::function<void(const Row& row, std::size_t site, const Fault& fault)>;
  void divert_faults(FaultSink sink) { fault_sink_ = std::move(sink); }
  void tell_of_fault(std::size_t site, ProbeId probe, const Fault& fault) {
    incidents_.add_fault(site, catalogue_[probe].name, fault);
  }
  std::size_t memory_used() const { return budget_.used(); }
  // Its drops, and the values that it has cut short.
  void add_counts_of(const Machine& other);

  // For built-in functions.

  Options& options() { return options_; }
  Frame& frame() { return frame_; }
  StringPool& strings() { return strings_; }
  GuestMemory& memory() { return memory_; }
  OutputFile& output() { return output_; }
  Speculations& speculations() { return speculations_; }
  Aggregation& aggregation(std::size_t id) {
    aggregation_list_[id]->settle();
    return *aggregation_list_[id];
  }
  Assertions& assertions() { return assertions_; }
  std::mt19937_64& random() { return random_; }
  // Whatever the functions behind the bundled libraries keep.
  std::any& library_state() { return library_state_; }
  // Likewise for the functions of patterns.
  std::any& pattern_state() { return pattern_state_; }
  // The call's strings may not be lent.
  template <typename Compute>
  Word remember(const RecentCalls::Call& call, Compute compute) {
    return recent_calls_.result_of(call, strings_.sweeps(), compute);
  }

  std::string_view text(Word string) const { return strings_[static_cast<StringId>(string)]; }
  // Prints them side by side, as printa() does.
  void print_report(std::span<const std::size_t> ids, const std::optional<PrintFormat>& format);
  void fail_assertion(const Action& action, std::string message);
  void doubt(std::string_view reason) { incidents_.add_doubt(reason); }
  bool is_live() const;
  // Interns the text, cut to `strsize`.
  Word make_string(std::string_view text);
  // While one of these lasts, that function copies the text to a loan instead, if that is not 0.
  class Lending {
   public:
    Lending(Machine& machine, Word loan) : machine_(machine) { machine.next_loan_ = loan; }
    Lending(const Lending&) = delete;
    Lending& operator=(const Lending&) = delete;
    ~Lending() { machine_.next_loan_ = 0; }

   private:
    Machine& machine_;
  };
  // For a text that outlasts the clause.
  Word lend(Word loan, std::string_view text) {
    strings_.lend(loans_[loan - 1].id, within_limit(text));
    return loans_[loan - 1].id;
  }
  // These two are for the value of a column of the present batch.
  Word intern_field(Word value);
  StringId intern_stack(Word value);
  void note_shortened_string() { ++shortened_strings_; }
  // In the thread of the present row.
  Symbol find_symbol(AddressSpace space, std::uint64_t address);
  // In $target, for an address that is kept without its process.
  Symbol find_kept_symbol(AddressSpace space, std::uint64_t address);
  // Counts once for each event, however often its stack is read.
  void note_truncated_stack();
  // Keys have been removed, so a sweep may make room.
  void note_truncation() { next_reclaim_ = drops_ > 0 ? 0 : next_reclaim_; }
  void request_exit(int status);
  // Sends the running clause's actions to a speculation.
  void speculate(Word id) { speculation_ = id; }
  // Plays a speculation's records once the running clause's own are done.
  void replay(std::vector<Record> records);

  // For the services.

  void commit(std::size_t clause, std::span<const Word> queue);
  Loops& loops() { return loops_; }
  const Action& action(std::size_t index) const { return program_.actions[index]; }
  void set_fault(Fault fault);
  void report_fault(std::size_t site);
  void report_drop(std::size_t site);
  void forget_thread() { variables_.forget_thread(frame_.row->thread.slot); }
  // Ends the run with an exception, which must wait until the handler has returned.
  void abort(std::exception_ptr failure);

 private:
  struct Loan {
    StringId id;
    std::string copy = {};
  };

  std::string_view within_limit(std::string_view text) {
    shortened_strings_ += text.size() > options_.longest_string() ? 1 : 0;
    return text.substr(0, options_.longest_string());
  }
  void expect_strings(const Batch& batch, std::size_t first, std::size_t end);
  void append_own_row(Batch& batch, ProbeId probe, Time time, const ThreadIdentity& thread) const;
  void fire_error(const Site& site, const Fault& fault);
  std::optional<Word> current_value(Column column) const;
  void play(const Origin& origin, std::span<const Word> queue);
  void perform(const Origin& origin, const Action& action, Arguments arguments);
  Origin current_origin(std::size_t clause) const;
  Firing firing_of(const Origin& origin) const;
  void add_row(const Origin& origin, const Action& action, Arguments arguments);
  void end_printout();
  void conclude(Time time);
  bool is_rehearsing() const { return part_.stage == RunPart::Stage::end && !is_finishing_; }
  std::vector<Doubt> shortfalls() const;

  const Program& program_;
  const Catalogue& catalogue_;
  StringPool& strings_;
  OutputFile& output_;
  Messenger messenger_;
  Options options_;
  Frame frame_;
  EventFeed* source_ = nullptr;
  Tracer tracer_;
  ThreadIdentity own_thread_;
  Column cpu_column_;
  std::vector<Word> literals_;
  DispatchTable dispatch_;

  MemoryBudget budget_;
  Variables variables_;
  GuestMemory memory_;
  std::deque<Aggregation> aggregations_;
  std::vector<Aggregation*> aggregation_list_;
  std::vector<Memo> memos_;
  std::vector<Loan> loans_;
  Word next_loan_ = 0;
  Speculations speculations_;
  std::any library_state_;
  std::any pattern_state_;
  RecentCalls recent_calls_;
  std::mt19937_64 random_;
  std::size_t next_reclaim_ = 0;
  std::uint64_t drops_ = 0;

  Incidents incidents_;
  FaultSink fault_sink_;
  Assertions assertions_;
  Loops loops_;
  Listener* listener_ = nullptr;
  RunPart part_;
  // The line that the listener is yet to hear.
  std::optional<Printout> printout_;
  Time report_time_ = 0;
  ProbeLines probe_lines_;
  TableText table_text_{output_};
  KeptTables* kept_tables_ = nullptr;
  bool has_pauses_ = true;
  bool prints_at_end_ = true;
  std::uint64_t shortened_strings_ = 0;
  std::uint64_t truncated_stacks_ = 0;
  std::pair<const Row*, Time> last_truncated_ = {};
  // Many rows of a batch share a few stacks. These are some of the columns' values, with their ids.
  struct KnownStack {
    std::uint64_t turn;
    Word value;
    StringId id;
  };
  std::array<KnownStack, 256> known_stacks_ = {};
  // Goes up with each batch.
  std::uint64_t turn_ = 0;
  std::string fault_detail_;
  Word speculation_ = 0;
  std::vector<Record> to_replay_;
  bool is_finishing_ = false;
  std::optional<Exit> exit_;
  std::exception_ptr failure_;
};

}  // namespace dtq
