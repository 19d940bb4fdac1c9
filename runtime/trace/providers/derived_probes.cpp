#include "runtime/trace/providers/derived_probes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/capture_plan.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/crew.h"
#include "runtime/abi/options.h"
#include "runtime/abi/probe.h"
#include "runtime/abi/symbol.h"
#include "runtime/base/error.h"
#include "runtime/base/word.h"
#include "runtime/trace/model/notice.h"
#include "runtime/trace/model/probe_filter.h"
#include "runtime/trace/model/trace_report.h"
#include "runtime/trace/providers/buffer_flags.h"

namespace dtq {
namespace {

// What arg0 is, and so when the probe fires.
enum class Amount : std::uint8_t {
  one,
  // 1 for each new process that does not come of a vfork.
  forks,
  // The bytes that a call moved, if it did not fail.
  result,
  // 1 for each I/O in that direction, or its size in pages.
  reads,
  writes,
  pages_read,
  pages_written,
  // 1 for each wait for a lock in that role.
  readers,
  writers,
};

struct Derivation {
  std::string_view provider;
  std::string_view name;
  // The probes that it counts.
  std::string_view base_provider;
  std::string_view base_name;
  std::vector<std::string_view> base_functions = {""};
  Amount amount = Amount::one;
};

std::vector<Derivation> all_derivations() {
  const std::vector<std::string_view> reads = {"read",    "readv",    "pread64",        "preadv",
                                               "preadv2", "sendfile", "copy_file_range"};
  const std::vector<std::string_view> writes = {"write",    "writev",   "pwrite64",       "pwritev",
                                                "pwritev2", "sendfile", "copy_file_range"};
  return {
      {"sysinfo", "sysread", "syscall", "entry", reads},
      {"sysinfo", "syswrite", "syscall", "entry", writes},
      {"sysinfo", "readch", "syscall", "return", reads, Amount::result},
      {"sysinfo", "writech", "syscall", "return", writes, Amount::result},
      {"sysinfo", "msg", "syscall", "entry", {"msgsnd", "msgrcv"}},
      {"sysinfo", "sema", "syscall", "entry", {"semop", "semtimedop"}},
      {"sysinfo", "sysexec", "proc", "exec-success"},
      {"sysinfo", "sysfork", "proc", "create", {""}, Amount::forks},
      {"sysinfo", "sysvfork", "syscall", "entry", {"vfork"}},
      {"sysinfo", "nthreads", "proc", "lwp-create"},
      {"sysinfo", "pswitch", "sched", "off-cpu"},
      {"sysinfo", "inv_swtch", "sched", "preempt"},
      {"sysinfo", "bread", "io", "start", {""}, Amount::reads},
      {"sysinfo", "bwrite", "io", "start", {""}, Amount::writes},
      {"sysinfo", "mutex_adenters", "lockstat", "adaptive-block"},
      {"sysinfo", "rw_rdfails", "lockstat", "rw-block", {""}, Amount::readers},
      {"sysinfo", "rw_wrfails", "lockstat", "rw-block", {""}, Amount::writers},
      {"vminfo", "pgin", "io", "start", {""}, Amount::reads},
      {"vminfo", "pgout", "io", "start", {""}, Amount::writes},
      {"vminfo", "pgpgin", "io", "start", {""}, Amount::pages_read},
      {"vminfo", "pgpgout", "io", "start", {""}, Amount::pages_written},
  };
}

std::vector<std::string> fields_behind(Amount amount) {
  switch (amount) {
    case Amount::one:
    case Amount::forks:
      return {};
    case Amount::result:
      return {"arg0"};
    case Amount::readers:
    case Amount::writers:
      return {"arg2"};
    default:
      return {"args[0]->b_flags", "args[0]->b_bcount"};
  }
}

// `values` are those of fields_behind(). Nothing if the probe does not fire.
std::optional<Word> amount_of(Amount amount, const std::array<Word, 2>& values) {
  constexpr Word page_size = 4096;
  const auto when = [](bool fires, Word value) {
    return fires ? std::optional(value) : std::nullopt;
  };
  const auto moves = [&](Word direction) {
    return (values[0] & direction) != 0 && (values[0] & b_discard) == 0 && values[1] > 0;
  };
  switch (amount) {
    case Amount::one:
    case Amount::forks:
      return 1;
    case Amount::result:
      return when(values[0] >= 0, values[0]);
    case Amount::readers:
    case Amount::writers:
      return when((values[0] != 0) == (amount == Amount::readers), 1);
    case Amount::reads:
    case Amount::writes:
      return when(moves(amount == Amount::reads ? b_read : b_write), 1);
    default:
      return when(moves(amount == Amount::pages_read ? b_read : b_write),
                  ((values[1] - 1) / page_size) + 1);
  }
}

std::optional<Word> value_at(const Batch& batch, std::size_t row, Column column) {
  if (column.is_extra()) {
    for (const ExtraValue& extra : batch.extras(row)) {
      if (extra.column.index() == column.index()) {
        return extra.value;
      }
    }
    return std::nullopt;
  }
  const bool is_missing = (batch.rows()[row].missing & column.mask()) != 0;
  return is_missing ? std::nullopt : std::optional(batch.values(row)[column.index()]);
}

class DerivingSource final : public Source {
 public:
  DerivingSource(std::unique_ptr<Source> source, const SourceContext& context)
      : catalogue_(&context.catalogue), report_(&context.report), source_(std::move(source)) {}

  const TraceInfo& info() const override { return source_->info(); }
  std::string advice(std::string_view missing) const override { return source_->advice(missing); }
  void configure(const Options& options) override { source_->configure(options); }
  void discover_field(std::string_view path) override { source_->discover_field(path); }
  void skip_until(Time time) override { source_->skip_until(time); }
  void employ(Crew& crew) override {
    if (derived_.empty()) {
      source_->employ(crew);
    }
  }
  Symbol find_symbol(const Row& row, AddressSpace space, std::uint64_t address) override {
    return source_->find_symbol(row, space, address);
  }

  bool discover(const ProbeName& pattern) override {
    if (pattern.provider != "sysinfo" && pattern.provider != "vminfo") {
      return source_->discover(pattern);
    }
    refusal_ = nullptr;
    bool may_appear = try_to_discover(pattern);
    for (const Derivation& derivation : all_derivations()) {
      // Unlike the source's own, a derived probe cannot appear during the run.
      may_appear &= !offer_all(derivation, pattern);
    }
    if (refusal_ && Enabling{pattern}.matches_in(*catalogue_).empty()) {
      std::rethrow_exception(refusal_);
    }
    return may_appear;
  }

  void start(ProbeFilter& filter) override {
    std::erase_if(derived_, [&](const Derived& probe) { return !filter[probe.id].is_enabled; });
    if (derived_.empty()) {
      source_->start(filter);
      return;
    }
    filter_ = &filter;
    base_plan_ = filter.plan();
    base_plan_.order = EventOrder::serial;  // a vfork is told from a fork by what came before
    for (Derived& derived : derived_) {
      enable_base(derived);
    }
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      arguments_[i] = filter.plan().argument_column(static_cast<int>(i));
    }
    base_batch_.emplace(base_plan_);
    source_->start(base_filter_.emplace(*catalogue_, base_plan_));
  }

  bool read(Batch& batch) override {
    if (derived_.empty()) {
      return source_->read(batch);
    }
    base_batch_->clear();
    const bool has_more = source_->read(*base_batch_);
    batch.origin = base_batch_->origin;
    batch.watermark = base_batch_->watermark;
    for (std::size_t index = 0; index < base_batch_->size(); ++index) {
      const Row& row = base_batch_->rows()[index];
      if (row.probe == thread_gone_probe || filter_->occurs(row.probe)) {
        batch.append_copy(*base_batch_, index, row.time, row.thread.slot);
      }
      if (row.probe == vfork_) {
        vforking_.insert(row.thread.slot);
      }
      for (const Derived& derived : derived_) {
        if (derived.base == row.probe) {
          derive(derived, index, batch);
        }
      }
    }
    return has_more;
  }

 private:
  struct Derived {
    ProbeId id;
    ProbeId base;
    Amount amount;
    // Those of fields_behind(), in the base plan.
    std::vector<Column> columns = {};
  };

  // A live source refuses what needs privileges, which is an error only if nothing else matches.
  bool try_to_discover(const ProbeName& pattern) {
    try {
      return source_->discover(pattern);
    } catch (const Error&) {
      refusal_ = std::current_exception();
      return false;
    }
  }

  // Says whether the pattern asks for any of the derivation's probes.
  bool offer_all(const Derivation& derivation, const ProbeName& pattern) {
    std::size_t wanted = 0;
    std::vector<std::string_view> absent;
    for (const std::string_view function : derivation.base_functions) {
      const ProbeName name = {std::string(derivation.provider), "vmlinux", std::string(function),
                              std::string(derivation.name)};
      if (!pattern_matches(pattern, name)) {
        continue;
      }
      ++wanted;
      if (!offer(name, derivation)) {
        absent.push_back(function);
      }
    }
    if (!absent.empty() && absent.size() < wanted) {
      report_->add_notice(Notice::remark(
          "calls-unrecorded", "{}:::{} leaves out the calls that the trace lacks: {}",
          derivation.provider, derivation.name, fmt::to_string(fmt::join(absent, ", "))));
    }
    return wanted > 0;
  }

  // Says whether the trace has what the probe counts.
  bool offer(const ProbeName& name, const Derivation& derivation) {
    const ProbeName base_name = {std::string(derivation.base_provider), "vmlinux", name.function,
                                 std::string(derivation.base_name)};
    try_to_discover(base_name);
    const std::optional<ProbeId> base = catalogue_->find(base_name);
    const auto is_there = [&](const std::string& field) {
      return is_implicit_field(field) || (*catalogue_)[*base].signature->find(field) != nullptr;
    };
    if (!base || !std::ranges::all_of(fields_behind(derivation.amount), is_there)) {
      return false;
    }
    Signature signature = {(*catalogue_)[*base].signature->fields};
    std::erase_if(signature.fields,
                  [](const Field& field) { return field.name.starts_with("args"); });
    // A recording lists the derived probes that its script had, but holds none of their rows.
    const ProbeId id = catalogue_->add({name, catalogue_->add_signature(std::move(signature))});
    if (std::ranges::count(derived_, id, &Derived::id) == 0) {
      derived_.push_back({id, *base, derivation.amount});
    }
    return true;
  }

  Column base_column(const std::string& name) {
    if (const Column column = base_plan_.integer_column(name)) {
      return column;
    }
    if (base_plan_.columns.size() == max_columns) {
      throw Error(fmt::format("a script can read at most {} different fields", max_columns));
    }
    base_plan_.columns.push_back({name});
    return Column(base_plan_.columns.size() - 1);
  }

  // The base probe gives the derived one its stacks and the like.
  void enable_base(Derived& derived) {
    Enabling enabling = {(*catalogue_)[derived.base].name, (*filter_)[derived.id].columns};
    for (const std::string& field : fields_behind(derived.amount)) {
      derived.columns.push_back(base_column(field));
      enabling.columns |= derived.columns.back().mask();
    }
    base_plan_.enablings.push_back(std::move(enabling));
    if (derived.amount == Amount::forks) {
      const ProbeName vfork = {"syscall", "vmlinux", "vfork", "entry"};
      vfork_ = catalogue_->find(vfork);
      base_plan_.enablings.push_back({vfork});
    }
  }

  void derive(const Derived& derived, std::size_t index, Batch& batch) {
    std::array<Word, 2> values = {};
    bool is_known = true;
    for (std::size_t i = 0; i < derived.columns.size(); ++i) {
      const std::optional<Word> value = value_at(*base_batch_, index, derived.columns[i]);
      is_known = is_known && value.has_value();
      values[i] = value.value_or(0);
    }
    const std::optional<Word> amount = amount_of(derived.amount, values);
    const Row& row = base_batch_->rows()[index];
    if (!amount || (derived.amount == Amount::forks && vforking_.erase(row.thread.slot) != 0)) {
      return;
    }
    filter_->occurs(derived.id);
    batch.append_copy(*base_batch_, index, derived.id, row.time, row.thread);
    for (const Column column : arguments_) {
      batch.set(column, 0);
    }
    if (is_known && amount) {
      batch.set(arguments_[0], *amount);
    } else {
      batch.set_missing(arguments_[0]);
    }
    batch.set_missing(arguments_[1]);  // in DTrace, the kernel address of the statistic
  }

  Catalogue* catalogue_;
  TraceReport* report_;
  std::vector<Derived> derived_;
  std::exception_ptr refusal_;

  ProbeFilter* filter_ = nullptr;
  std::array<Column, 6> arguments_;
  std::optional<ProbeId> vfork_;
  // The slots of the threads whose vfork has not yet made its child.
  std::set<std::uint32_t> vforking_;
  // The script's plan with the base probes added. Its first columns are the script's.
  CapturePlan base_plan_;
  std::optional<ProbeFilter> base_filter_;
  std::optional<Batch> base_batch_;
  // Last, since it keeps the filter until it is destroyed.
  std::unique_ptr<Source> source_;
};

}  // namespace

std::unique_ptr<Source> with_derived_probes(std::unique_ptr<Source> source,
                                            const SourceContext& context) {
  return std::make_unique<DerivingSource>(std::move(source), context);
}

}  // namespace dtq
