// A provider turns events into DTrace's probes and arguments, the same way for every trace. This is
// what all the providers of one trace share: it adds their probes, and appends their rows.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/frame.h"
#include "runtime/abi/probe.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/event.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/probe_filter.h"
#include "runtime/trace/model/source.h"
#include "runtime/trace/model/thread_table.h"

namespace dtq {

// Where and when something happened.
struct Moment {
  Time time;
  const Thread& thread;
  std::int32_t cpu = unknown_cpu;
};

class RowWriter {
 public:
  // Sets the planned fields that come of the event at hand, whichever probes it fires: its stacks,
  // the process's memory and the like. The row's thread need not be the event's: a switch also
  // fires on-cpu in the next thread.
  using Describe = std::function<void(const Moment&, const ProbeFilter::Wanted&, Batch&)>;

  RowWriter(const SourceContext& source, const Contents& contents);

  const SourceContext& source() const { return source_; }
  const Contents& contents() const { return *contents_; }
  void notice(const Notice& notice) const { contents_->notice(source_.report, notice); }

  // The fields that every probe has. A new one also goes to the probes that are there already.
  const Signature& context() const { return *signatures_.front(); }
  void widen(const Field& field);

  // The context, and then what `own` has.
  Signature* add_signature(const Signature& own = {});
  // May be called again for the same name. Without a signature, the probe has the context alone.
  ProbeId offer(ProbeName name, const Signature* signature = nullptr);

  // The reference stays valid, and has its value from start() on.
  const Column& column(std::string name, FieldType type = FieldType::int64);
  Column argument(std::size_t index) const { return arguments_[index]; }

  // None if the trace is known to have no stacks, though an open plan would take them.
  ColumnMask stack_columns() {
    if (!contents_->has_stacks && !contents_->has_user_stacks && !contents_->is_learned) {
      return 0;
    }
    return column("stack", FieldType::string).mask() | column("ustack", FieldType::string).mask();
  }

  void start(ProbeFilter& filter);
  bool is_started() const { return filter_ != nullptr; }
  ProbeFilter& filter() const { return *filter_; }
  const CapturePlan& plan() const { return filter_->plan(); }
  bool is_enabled(ProbeId probe) const { return is_started() && (*filter_)[probe].is_enabled; }
  // Whether any probe of a provider is, or any of that name.
  bool enables(const char* provider, const char* name = "") const;
  void describe_with(Describe describe) { describe_ = std::move(describe); }

  // Whether rows get fields of their thread and CPU.
  bool has_context() const { return has_context_; }

  // Where the next rows go.
  void aim(Batch& batch) {
    batch_ = &batch;
    ++turn_;
  }
  // Changes whenever the batch may have.
  std::uint64_t turn() const { return turn_; }
  Batch& batch() const { return *batch_; }

  // Counts the event. If the script wants it, appends its row and returns true.
  [[gnu::always_inline]] bool fire(ProbeId probe, const Moment& moment) const {
    if (!filter_->occurs(probe)) {
      return false;
    }
    batch_->append(probe, moment.time, moment.thread);
    if (has_context_) {
      set_context(moment);
    }
    if (describe_) {
      describe_(moment, (*filter_)[probe], *batch_);
    }
    return true;
  }

  // These set a column of the last row, or mark it as missing.
  void set(Column column, std::optional<Word> value) const {
    if (value) {
      batch_->set(column, *value);
    } else {
      batch_->set_missing(column);
    }
  }
  void set_argument(std::size_t index, std::optional<Word> value) const {
    set(arguments_[index], value);
  }
  void set_string(Column column, std::optional<std::string_view> text) const {
    if (text) {
      batch_->set_string(column, *text);
    }
  }

 private:
  [[gnu::always_inline]] void set_context(const Moment& moment) const {
    if (moment.cpu != unknown_cpu) {
      batch_->set(cpu_, moment.cpu);
    }
    if (ppid_ && moment.thread.ppid) {
      batch_->set(ppid_, *moment.thread.ppid);
    }
    if (vtimestamp_ && moment.thread.cpu_clock.is_kept()) {
      batch_->set(vtimestamp_, static_cast<Word>(moment.thread.cpu_clock.read(moment.time)));
    }
  }

  SourceContext source_;
  const Contents* contents_;
  std::vector<Signature*> signatures_;
  std::map<std::pair<std::string, FieldType>, Column> columns_;
  ProbeFilter* filter_ = nullptr;
  Batch* batch_ = nullptr;
  std::uint64_t turn_ = 0;
  std::array<Column, 10> arguments_;
  Column cpu_;
  Column ppid_;
  Column vtimestamp_;
  bool has_context_ = false;
  Describe describe_;
};

}  // namespace dtq
