#include "runtime/trace/formats/kernel/syscall_route.h"

#include <algorithm>
#include <functional>

namespace dtq::kernel {
namespace {

std::optional<SyscallTable> table_for(std::span<const TracepointFormat* const> formats,
                                      const std::string& machine) {
  if (std::ranges::count(formats, "raw_syscalls", &TracepointFormat::group) == 0) {
    return std::nullopt;
  }
  return machine.empty() ? SyscallTable::for_host() : SyscallTable::for_machine(machine);
}

// Above every real number, and the same at a call's entry and return.
Word made_up_number(const std::string& name) {
  return static_cast<Word>((std::hash<std::string>()(name) >> 2) | (std::size_t{1} << 32));
}

}  // namespace

SyscallRoutes::SyscallRoutes(Catalogue& catalogue, std::span<const TracepointFormat* const> formats,
                             const std::string& machine, const Signature& context)
    : table_(table_for(formats, machine)), tracepoints_(catalogue, formats, table_, context) {
  // A trace does not tell a call that was never made from one that was not traced. A script may
  // name either, and is then told that its probe never fired.
  bool has_entries = false;
  bool has_returns = false;
  Signature signature = context;
  for (const TracepointFormat* format : formats) {
    const SyscallTracepoints::Tracepoint* tracepoint = tracepoints_.find(*format);
    if (tracepoint != nullptr && !tracepoint->call_name.empty()) {
      (tracepoint->is_entry ? has_entries : has_returns) = true;
      signature.has_memory |= !tracepoint->buffers.empty();
    }
  }
  if (table_ || !(has_entries || has_returns)) {
    return;
  }
  SyscallProvider others(catalogue, signature);
  for (const std::string& name : SyscallTable::usual_names()) {
    if (has_entries) {
      others.offer_entry(name);
    }
    if (has_returns) {
      others.offer_return(name);
    }
  }
}

std::optional<SyscallRoutes::Route> SyscallRoutes::find(const Kind& kind) const {
  const SyscallTracepoints::Tracepoint* tracepoint = tracepoints_.find(kind.format);
  if (tracepoint == nullptr) {
    return std::nullopt;
  }
  Route route = {tracepoint, kind.learned.has_value(), std::nullopt};
  if (!kind.learned || tracepoint->call_name.empty()) {
    return route;
  }
  route.number = made_up_number(tracepoint->call_name);
  if (table_) {
    const auto call =
        std::ranges::find(table_->calls(), tracepoint->call_name, &SyscallTable::Call::name);
    route.number = call != table_->calls().end() ? call->number : route.number;
  }
  return route;
}

void SyscallRoutes::start(ProbeFilter& filter) {
  tracepoints_.start(filter);
}

void SyscallRoutes::fire(const Route& route, std::string_view payload, const Moment& moment,
                         Batch& batch) {
  const SyscallTracepoints::Tracepoint& tracepoint = *route.tracepoint;
  if (route.number) {
    numbered_ = payload;
    LearnedFormat::set_integer(numbered_, tracepoint.number, *route.number);
    payload = numbered_;
  }
  const std::size_t rows = batch.size();
  tracepoints_.fire(tracepoint, payload, moment, batch);
  if (batch.size() == rows || !route.is_learned || !tracepoint.is_entry) {
    return;
  }
  for (const auto& [index, column] : tracepoint.planned) {
    if (!LearnedFormat::has(payload, tracepoint.values[index])) {
      batch.set_missing(column);
    }
  }
}

}  // namespace dtq::kernel
