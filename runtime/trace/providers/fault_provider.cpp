#include "runtime/trace/providers/fault_provider.h"

#include <utility>

namespace dtq {
namespace {

constexpr const char* address_field = "args->address";

}  // namespace

FaultProvider::FaultProvider(Catalogue& catalogue, Signature context, bool has_addresses)
    : catalogue_(&catalogue) {
  if (has_addresses) {
    context.fields.push_back({address_field, FieldType::uint64});
  }
  signature_ = catalogue.add_signature(std::move(context));
}

ProbeId FaultProvider::offer(Kind kind) {
  constexpr std::array names = {"as_fault", "maj_fault", "as_fault_done"};
  const char* name = names.at(static_cast<std::size_t>(kind));
  return probes_[static_cast<std::size_t>(kind)] =
             catalogue_->add({.name = {"vminfo", "vmlinux", "", name}, .signature = signature_});
}

void FaultProvider::start(ProbeFilter& filter) {
  writer_.emplace(filter);
  count_ = filter.plan().argument_column(0);
  total_ = filter.plan().argument_column(1);
  address_ = filter.plan().integer_column(address_field);
}

void FaultProvider::faulted(Kind kind, const Moment& moment, std::optional<Word> address,
                            Batch& batch, std::optional<Word> count) const {
  if (!writer_->fire(probes_[static_cast<std::size_t>(kind)], moment, batch)) {
    return;
  }
  set_or_miss(count_, count, batch);
  batch.set_missing(total_);  // in DTrace, the kernel address of the statistic
  set_or_miss(address_, address, batch);
}

}  // namespace dtq
