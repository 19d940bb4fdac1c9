#include "runtime/trace/providers/provider.h"

#include <fmt/core.h>

#include <utility>

namespace dtq {
namespace {

std::string field_name(std::size_t index, std::string_view member = {}) {
  return fmt::format("args[{}]{}{}", index, member.empty() ? "" : "->", member);
}

// Adds a field to the argument that was added last.
void add_field(Signature& signature, std::string_view member, FieldType type = FieldType::int64) {
  signature.fields.push_back({field_name(signature.argument_types.size() - 1, member), type});
}

void set_if_known(Column column, std::optional<std::int32_t> value, Batch& batch) {
  if (value) {
    batch.set(column, *value);
  }
}

}  // namespace

Signature RowWriter::context(bool has_cpu, bool has_vtimestamp) {
  Signature signature = {.fields = {{"ppid"}}};
  if (has_cpu) {
    signature.fields.push_back({"cpu"});
  }
  if (has_vtimestamp) {
    signature.fields.push_back({"vtimestamp", FieldType::uint64});
  }
  return signature;
}

void RowWriter::set_vtimestamp(const Moment& moment, Batch& batch) const {
  if (moment.thread.cpu_clock.is_kept()) {
    batch.set(vtimestamp_, static_cast<Word>(moment.thread.cpu_clock.read(moment.time)));
  }
}

void set_or_miss(Column column, std::optional<Word> value, Batch& batch) {
  if (value) {
    batch.set(column, *value);
  } else {
    batch.set_missing(column);
  }
}

Subject Subject::of(const Thread& thread, const StringPool& strings) {
  return {thread.tid, thread.pid, thread.ppid, strings[thread.execname]};
}

void add_integer_argument(Signature& signature, std::string type) {
  signature.argument_types.push_back(std::move(type));
  add_field(signature, "");
}

void add_string_argument(Signature& signature) {
  signature.argument_types.emplace_back("string");
  signature.has_memory = true;
  add_field(signature, "", FieldType::string);
}

void add_lwpsinfo_argument(Signature& signature) {
  signature.argument_types.emplace_back("lwpsinfo_t *");
  add_field(signature, "pr_lwpid");
  add_field(signature, "pr_pri");
}

void add_psinfo_argument(Signature& signature) {
  signature.argument_types.emplace_back("psinfo_t *");
  add_field(signature, "pr_pid");
  add_field(signature, "pr_ppid");
  add_field(signature, "pr_fname", FieldType::string);
}

ArgumentColumns::ArgumentColumns(const CapturePlan& plan, int index)
    : raw_(plan.argument_column(index)),
      integer_(plan.integer_column(field_name(index))),
      string_(plan.string_column(field_name(index))),
      lwpid_(plan.integer_column(field_name(index, "pr_lwpid"))),
      priority_(plan.integer_column(field_name(index, "pr_pri"))),
      pid_(plan.integer_column(field_name(index, "pr_pid"))),
      ppid_(plan.integer_column(field_name(index, "pr_ppid"))),
      name_(plan.string_column(field_name(index, "pr_fname"))) {}

void ArgumentColumns::set_integer(Word value, Batch& batch) const {
  batch.set(raw_, value);
  batch.set(integer_, value);
}

void ArgumentColumns::set_string(std::string_view text, Batch& batch) {
  batch.set_string(string_, text);
  if (raw_) {
    // Counting down keeps these apart from the stand-ins that sources make.
    const std::uint64_t address = stand_in_address(~strings_set_++);
    batch.set(raw_, static_cast<Word>(address));
    batch.add_memory(address, std::string(text) + '\0');
  }
}

void ArgumentColumns::set_lwpsinfo(const Subject& subject, Batch& batch) const {
  set_missing(batch);  // argN would be a kernel address
  batch.set(lwpid_, subject.tid);
  set_if_known(priority_, subject.priority, batch);
}

void ArgumentColumns::set_psinfo(const Subject& subject, Batch& batch) const {
  set_missing(batch);
  set_if_known(pid_, subject.pid, batch);
  set_if_known(ppid_, subject.ppid, batch);
  if (subject.name) {
    batch.set_string(name_, *subject.name);
  }
}

}  // namespace dtq
