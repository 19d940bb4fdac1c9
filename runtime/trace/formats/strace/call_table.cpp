#include "runtime/trace/formats/strace/call_table.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/base/look_up.h"
#include "runtime/trace/arch/syscall_table.h"

namespace dtq::strace {
namespace {

constexpr auto roles = std::to_array<std::pair<std::string_view, Role>>({
    {"fork", Role::fork},
    {"vfork", Role::fork},
    {"clone", Role::clone},
    {"clone3", Role::clone3},
    {"execve", Role::execve},
    {"execveat", Role::execveat},
    {"prctl", Role::prctl},
    {"kill", Role::kill},
    {"tkill", Role::kill},
    {"tgkill", Role::tgkill},
    {"exit", Role::exit},
    {"_exit", Role::exit},
    {"exit_group", Role::exit},
    {"getpid", Role::own_id},
    {"gettid", Role::own_id},
    {"set_tid_address", Role::own_id},
    {"getppid", Role::parent_id},
    {"futex", Role::futex},
    {"futex_time64", Role::futex},
    {"preadv2", Role::split_offset},
    {"pwritev2", Role::split_offset},
    {"write", Role::write},
});

// Old versions of strace use these for pread64, pwrite64, exit and prlimit64.
constexpr std::array<std::string_view, 4> former_names = {"pread", "pwrite", "_exit", "prlimit"};

const std::vector<std::string>& usual_names() {
  static const std::vector<std::string> names = SyscallTable::usual_names();
  return names;
}

Call call_named(std::string_view name, std::size_t index) {
  Call call = {std::string(name), static_cast<std::uint32_t>(index),
               look_up(roles, name).value_or(Role::plain)};
  for (const CallParameter& parameter : named_arguments_of(name, {CallConvention::Kind::logged})) {
    if (parameter.place == CallParameter::Place::one_register) {
      call.forms[parameter.position] = parameter.type->form;
    }
  }
  // Most options are an int, and strace writes no other as one.
  if (name == "getsockopt") {
    call.forms[3] = ArgumentForm::integer;
  }
  return call;
}

// `--each` makes a table for every log, and they all share these.
struct UsualCalls {
  UsualCalls() {
    calls.reserve(usual_names().size());
    for (const std::string& name : usual_names()) {
      index.add(calls.emplace_back(call_named(name, calls.size())));
    }
  }

  std::vector<Call> calls;
  CallIndex index;
};

const UsualCalls& usual_calls() {
  static const UsualCalls usual;
  return usual;
}

}  // namespace

bool is_usual_call(std::string_view name) {
  return std::ranges::binary_search(usual_names(), name, std::less<>()) ||
         std::ranges::find(former_names, name) != former_names.end();
}

void CallIndex::add(const Call& call) {
  std::size_t slot = slot_of(key_of(call.name));
  while (slots_[slot].call != nullptr) {
    slot = (slot + 1) % slots_.size();
  }
  slots_[slot] = {key_of(call.name), &call};
}

CallTable::CallTable() : usual_(usual_calls().calls), index_(usual_calls().index) {}

const Call* CallTable::add(std::string_view name) {
  if (size() == CallIndex::max_calls) {
    return nullptr;
  }
  index_.add(added_.emplace_back(call_named(name, size())));
  return &added_.back();
}

}  // namespace dtq::strace
