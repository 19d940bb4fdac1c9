#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <string>
#include <string_view>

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
};

// Whether the name is a system call's on x86 or Arm, or was in an old strace.
bool is_usual_call(std::string_view name);

// The system calls that a log can name: the usual ones, then those that it adds. Only grows.
class CallTable {
 public:
  CallTable();
  CallTable(const CallTable&) = delete;
  CallTable& operator=(const CallTable&) = delete;

  const Call* find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : found->second;
  }

  // Gives null once there are more names than any kernel has calls.
  const Call* add(std::string_view name);

  std::size_t size() const { return calls_.size(); }
  const Call& operator[](std::size_t index) const { return calls_[index]; }

 private:
  // A name's first and last four characters nearly always identify it.
  struct Hash {
    std::size_t operator()(std::string_view name) const {
      std::uint32_t first = 0;
      std::uint32_t last = 0;
      if (name.size() < 4) {
        return name.empty() ? 0 : static_cast<unsigned char>(name.front());
      }
      std::memcpy(&first, name.data(), 4);
      std::memcpy(&last, name.data() + name.size() - 4, 4);
      return ((std::uint64_t{first} << 32) | last) + name.size();
    }
  };

  std::deque<Call> calls_;
  boost::unordered_flat_map<std::string_view, const Call*, Hash> by_name_;
};

}  // namespace dtq::strace
