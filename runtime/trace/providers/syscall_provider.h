#pragma once

#include <array>
#include <optional>
#include <string>

#include "runtime/trace/providers/provider.h"

namespace dtq {

// syscall::NAME:entry and syscall::NAME:return.
class SyscallProvider {
 public:
  static constexpr int max_arguments = 6;

  struct Probes {
    ProbeId entry;
    ProbeId exit;
  };

  SyscallProvider(Catalogue& catalogue, const Signature& context)
      : catalogue_(&catalogue), signature_(catalogue.add_signature(context)) {}

  // May be called at any time, and again for the same name. A call whose number has no name is
  // "syscall_N". Where a trace holds only entries or only returns, offer only those.
  ProbeId offer_entry(const std::string& name) { return offer(name, "entry"); }
  ProbeId offer_return(const std::string& name) { return offer(name, "return"); }
  Probes offer(const std::string& name) { return {offer_entry(name), offer_return(name)}; }

  void start(ProbeFilter& filter) {
    writer_.emplace(filter);
    for (int i = 0; i < max_arguments; ++i) {
      arguments_[i] = filter.plan().argument_column(i);
    }
    errno_ = filter.plan().integer_column("errno");
  }

  Column argument_column(int index) const { return arguments_[index]; }
  Column errno_column() const { return errno_; }

  // Says whether a row was added. If so, the caller sets the planned arguments.
  [[gnu::always_inline]] bool entered(ProbeId probe, const Moment& moment, Batch& batch) const {
    return writer_->fire(probe, moment, batch);
  }

  // Says whether a row was added. `error` is 0 on success. As in DTrace, arg0 and arg1 are both
  // what the C library would return.
  [[gnu::always_inline]] bool returned(ProbeId probe, const Moment& moment, Word result, int error,
                                       Batch& batch) const {
    if (!writer_->fire(probe, moment, batch)) {
      return false;
    }
    set_result(result, error, batch);
    return true;
  }

  bool wants_result() const { return arguments_[0] || arguments_[1] || errno_; }
  [[gnu::always_inline]] void set_result(Word result, int error, Batch& batch) const {
    batch.set(arguments_[0], error != 0 ? -1 : result);
    batch.set(arguments_[1], error != 0 ? -1 : result);
    batch.set(errno_, error);
  }

 private:
  ProbeId offer(const std::string& call, const char* name) {
    return catalogue_->add({.name = {"syscall", "vmlinux", call, name}, .signature = signature_});
  }

  Catalogue* catalogue_;
  const Signature* signature_;
  std::optional<RowWriter> writer_;
  std::array<Column, max_arguments> arguments_;
  Column errno_;
};

}  // namespace dtq
