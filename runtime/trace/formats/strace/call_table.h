#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <span>
#include <string>
#include <string_view>

#include "runtime/trace/arch/call_arguments.h"
#include "runtime/trace/model/event_kinds.h"

namespace dtq::strace {

// Why a call needs more than its two probes.
enum class Role : std::uint8_t {
  plain,
  // These tell of processes and threads.
  fork,
  clone,
  clone3,
  execve,
  execveat,
  prctl,
  kill,
  tgkill,
  exit,
  own_id,
  parent_id,
  // strace does not print their arguments one by one, in order.
  futex,
  split_offset,
  // Its data can turn up in the log.
  write,
};

constexpr bool tells_of_threads(Role role) {
  return role >= Role::fork && role <= Role::parent_id;
}

constexpr bool creates_thread(Role role) {
  return role == Role::fork || role == Role::clone || role == Role::clone3;
}

constexpr bool replaces_program(Role role) {
  return role == Role::execve || role == Role::execveat;
}

struct Call {
  std::string name;
  // The position in the table.
  std::uint32_t index;
  Role role;
  std::array<ArgumentForm, std::tuple_size_v<CallRegisters>> forms = {};
};

// Whether the name is a system call's on x86 or Arm, or was in an old strace.
bool is_usual_call(std::string_view name);

// Finds calls by name.
class CallIndex {
 public:
  static constexpr std::size_t max_calls = 2048;

  const Call* find(std::string_view name) const {
    const Key key = key_of(name);
    for (std::size_t slot = slot_of(key);; slot = (slot + 1) % slots_.size()) {
      const Call* call = slots_[slot].call;
      if (call == nullptr || (slots_[slot].key == key && call->name.size() == name.size() &&
                              (name.size() <= sizeof key || call->name == name))) {
        return call;
      }
    }
  }

  void add(const Call& call);

 private:
  // Every line looks up a name, and a general hash map took a tenth of the time. Here the key is a
  // name's first and last four characters, which for most names is all of them.
  using Key = std::uint64_t;

  struct Slot {
    Key key = 0;
    const Call* call = nullptr;
  };

  static constexpr int slot_bits = 12;

  static Key key_of(std::string_view name) {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    if (name.size() < sizeof first) [[unlikely]] {
      for (const unsigned char c : name) {
        first = (first << 8) | c;
      }
      return first;
    }
    std::memcpy(&first, name.data(), sizeof first);
    std::memcpy(&last, name.end() - sizeof last, sizeof last);
    return (Key{first} << 32) | last;
  }

  static std::size_t slot_of(Key key) { return (key * 0x9e37'79b9'7f4a'7c15) >> (64 - slot_bits); }

  // Never more than half full.
  std::array<Slot, std::size_t{1} << slot_bits> slots_;
};

// The system calls that a log can name: the usual ones, then those that it adds. Only grows.
class CallTable {
 public:
  CallTable();
  CallTable(const CallTable&) = delete;
  CallTable& operator=(const CallTable&) = delete;

  const Call* find(std::string_view name) const { return index_.find(name); }
  // Gives null once there are more names than any kernel has calls.
  const Call* add(std::string_view name);

  std::size_t size() const { return usual_.size() + added_.size(); }
  const Call& operator[](std::size_t index) const {
    return index < usual_.size() ? usual_[index] : added_[index - usual_.size()];
  }
  // Another thread can use a copy while calls are added.
  const CallIndex& index() const { return index_; }

 private:
  std::span<const Call> usual_;
  std::deque<Call> added_;
  CallIndex index_;
};

}  // namespace dtq::strace
