// A provider turns what a source knows into DTrace's probes and arguments, the same way for every
// source. It adds its probes when the source is opened, and learns the plan when it is started.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/string_pool.h"
#include "runtime/trace/model/probe_filter.h"
#include "runtime/trace/model/thread_table.h"

namespace dtq {

struct Moment;

// What a source knows of the event at hand, whichever probes it fires: its stacks, the process's
// memory and the like. These cost much, so they are asked for only when a row is wanted.
class Circumstances {
 public:
  virtual ~Circumstances() = default;

  // Sets the planned fields of the last row. Its thread need not be the one in which the event
  // was recorded: a switch also fires on-cpu in the next thread, and a fork fires start in the
  // child.
  virtual void describe(const Moment& moment, const ProbeFilter::Wanted& wanted, Batch& batch) = 0;
};

// Where and when something happened.
struct Moment {
  Time time;
  const Thread& thread;
  std::optional<std::int32_t> cpu = {};
  Circumstances* circumstances = nullptr;
};

// Appends rows, with the fields that every probe of a source has.
class RowWriter {
 public:
  // Those fields. Providers begin each signature with this `context`, to which a source adds what
  // its Circumstances give. `vtimestamp` needs a TaskTracker that is told of every switch, both in
  // and out.
  static Signature context(bool has_cpu, bool has_vtimestamp = false);

  explicit RowWriter(ProbeFilter& filter)
      : filter_(&filter),
        cpu_(filter.plan().integer_column("cpu")),
        ppid_(filter.plan().integer_column("ppid")),
        vtimestamp_(filter.plan().integer_column("vtimestamp")) {}

  ProbeFilter& filter() const { return *filter_; }

  // Counts the event. If the script wants it, appends its row and returns true.
  [[gnu::always_inline]] bool fire(ProbeId probe, const Moment& moment, Batch& batch) const {
    if (!filter_->occurs(probe)) {
      return false;
    }
    batch.append(probe, moment.time, moment.thread);
    if (cpu_ && moment.cpu) {
      batch.set(cpu_, *moment.cpu);
    }
    if (ppid_ && moment.thread.ppid) {
      batch.set(ppid_, *moment.thread.ppid);
    }
    if (vtimestamp_) [[unlikely]] {
      set_vtimestamp(moment, batch);
    }
    if (moment.circumstances != nullptr) [[unlikely]] {
      moment.circumstances->describe(moment, (*filter_)[probe], batch);
    }
    return true;
  }

 private:
  void set_vtimestamp(const Moment& moment, Batch& batch) const;

  ProbeFilter* filter_;
  Column cpu_;
  Column ppid_;
  Column vtimestamp_;
};

// Sets a column of the last row, or marks it as missing.
void set_or_miss(Column column, std::optional<Word> value, Batch& batch);

// A thread that an event is about, as far as the trace tells.
struct Subject {
  std::int32_t tid;
  std::optional<std::int32_t> pid = {};
  std::optional<std::int32_t> ppid = {};
  std::optional<std::string_view> name = {};
  std::optional<std::int32_t> priority = {};

  static Subject of(const Thread& thread, const StringPool& strings);
};

// Adds the next args[N] to a signature.
void add_integer_argument(Signature& signature, std::string type);
void add_string_argument(Signature& signature);
void add_lwpsinfo_argument(Signature& signature);
void add_psinfo_argument(Signature& signature);

// Sets args[N] and argN of the last row, whichever type the probe gives that argument.
class ArgumentColumns {
 public:
  ArgumentColumns(const CapturePlan& plan, int index);

  void set_integer(Word value, Batch& batch) const;
  // argN becomes an address at which copyinstr() finds the text.
  void set_string(std::string_view text, Batch& batch);
  void set_lwpsinfo(const Subject& subject, Batch& batch) const;
  void set_psinfo(const Subject& subject, Batch& batch) const;
  // The trace does not show this argument.
  void set_missing(Batch& batch) const { batch.set_missing(raw_); }

 private:
  Column raw_;
  Column integer_;
  Column string_;
  Column lwpid_;
  Column priority_;
  Column pid_;
  Column ppid_;
  Column name_;
  std::uint64_t strings_set_ = 0;
};

}  // namespace dtq
