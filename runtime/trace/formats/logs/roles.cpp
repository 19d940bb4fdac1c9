#include "runtime/trace/formats/logs/roles.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "runtime/trace/formats/records/field_table.h"

namespace dtq::logs {
namespace {

constexpr std::array names = std::to_array<std::pair<Role, std::string_view>>({
    {Role::time, "timestamp"}, {Role::time, "ts"},        {Role::time, "time"},
    {Role::time, "datetime"},  {Role::time, "eventtime"}, {Role::time, "asctime"},
    {Role::time, "t"},         {Role::time, "date"},      {Role::time, "timeofday"},
    {Role::time, "t.date"},

    {Role::name, "event"},     {Role::name, "eventname"}, {Role::name, "eventtype"},
    {Role::name, "name"},      {Role::name, "probe"},     {Role::name, "op"},
    {Role::name, "operation"}, {Role::name, "action"},    {Role::name, "type"},

    {Role::pid, "pid"},        {Role::pid, "processid"},  {Role::pid, "tgid"},

    {Role::tid, "tid"},        {Role::tid, "threadid"},   {Role::tid, "thread"},
    {Role::tid, "lwp"},

    {Role::cpu, "cpu"},        {Role::cpu, "cpuid"},

    {Role::comm, "comm"},      {Role::comm, "execname"},  {Role::comm, "processname"},
    {Role::comm, "procname"},  {Role::comm, "program"},
});

// A name and the last word of it, which follows an underscore or begins with a capital.
std::pair<std::string_view, std::string_view> split_last_word(std::string_view path) {
  std::size_t at = path.size();
  while (at > 1) {
    --at;
    const bool is_hump = path[at] >= 'A' && path[at] <= 'Z' && path[at - 1] >= 'a';
    if (is_hump || path[at - 1] == '_') {
      return {path.substr(0, at), path.substr(at)};
    }
  }
  return {path, {}};
}

std::optional<UsualName> find_name(std::string_view loose) {
  const auto* found =
      std::ranges::find_if(names, [&](const auto& name) { return name.second == loose; });
  if (found == names.end()) {
    return std::nullopt;
  }
  return UsualName{found->first, static_cast<std::size_t>(found - names.begin())};
}

}  // namespace

std::optional<int> unit_in_name(std::string_view path) {
  // systemd's journal counts microseconds.
  return path == "__REALTIME_TIMESTAMP" ? parse_time_unit("us")
                                        : parse_time_unit(split_last_word(path).second);
}

std::optional<UsualName> usual_name(std::string_view path) {
  if (!unit_in_name(path)) {
    return find_name(records::loosened(path));
  }
  std::string stem = records::loosened(split_last_word(path).first);
  if (stem == "realtime" || stem == "timeunix" || stem == "unixtime" || stem == "epoch") {
    stem = "time";
  }
  const std::optional<UsualName> name = find_name(stem);
  // time_ms beside a plain `time` is most likely how long something took.
  return name && name->role == Role::time
             ? std::optional(UsualName{Role::time, names.size() + name->rank})
             : std::nullopt;
}

}  // namespace dtq::logs
