#include "runtime/trace/formats/logs/layout.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/input/patience.h"
#include "runtime/base/input/scanning.h"
#include "runtime/trace/formats/logs/dates.h"

namespace dtq::logs {
namespace {

using namespace std::chrono_literals;
using records::FieldId;

constexpr std::size_t sample_records = 1000;
constexpr std::uint64_t sample_bytes = 1 << 20;
constexpr std::size_t sample_length = 128;

constexpr std::array<std::string_view, role_count> role_names = {"time", "name", "pid",
                                                                 "tid",  "cpu",  "comm"};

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

// The unit in a name such as elapsed_ms or startTimeUnixNano.
std::optional<int> unit_in_name(std::string_view path) {
  // systemd's journal counts microseconds.
  return path == "__REALTIME_TIMESTAMP" ? parse_time_unit("us")
                                        : parse_time_unit(split_last_word(path).second);
}

std::string list_columns(const records::FieldTable& table) {
  constexpr std::size_t most_listed = 20;
  std::vector<std::string_view> paths;
  for (FieldId field = 0; field < table.size() && paths.size() < most_listed; ++field) {
    if (!table.has_members(field)) {
      paths.emplace_back(table.path(field));
    }
  }
  return fmt::format("{}{}", fmt::join(paths, ", "), paths.size() == most_listed ? ", ..." : "");
}

// In a log of measurements, `cpu` is a load.
bool are_cpu_numbers(std::span<const LogClock::Sample> samples) {
  return std::ranges::none_of(samples, [](const LogClock::Sample& sample) {
    return records::shape_of({sample.kind, sample.text}, 0) == records::Shape::fraction;
  });
}

}  // namespace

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

Layout::Layout(Input& input, RecordReader& reader, records::FieldTable& table,
               const ReadOptions& options)
    : table_(&table), given_(options.columns) {
  Samples samples;
  Patience patience(250ms);
  for (std::size_t count = 0; count < sample_records && input.offset() < sample_bytes;) {
    const ReadStatus status = reader.next();
    if (status == ReadStatus::ready) {
      take_sample(samples);
      ++count;
    } else if (status == ReadStatus::ended || (count > 0 && !patience.wait(input))) {
      break;
    }
  }
  samples.resize(table.size());
  for (std::size_t role = 0; role < role_count; ++role) {
    if (!given_[role]) {
      choose_usual_column(static_cast<Role>(role), samples);
    } else if (!given_[role]->empty()) {
      find_named_column(static_cast<Role>(role), reader, input, samples);
    }
  }
  set_clock(samples, options);
  known_fields_ = table.size();
}

// One that is called just that, or else the first with such a name that holds a date and no time.
void Layout::choose_date_column() {
  const bool has_chosen = date_.has_value();
  for (const FieldId field : has_chosen ? std::span<const FieldId>() : table_->present()) {
    const std::string_view text = (*table_)[field].text;
    if (text.size() < std::string_view("1.2.24").size() || contains(text, ":")) {
      continue;
    }
    const std::string name = records::loosened(table_->path(field));
    const bool is_named = contains(name, "dat") || contains(name, "day");
    if (name == "date" || (!date_ && is_named && parse_date(text, DateOrder::unknown))) {
      date_ = field;
    }
  }
}

void Layout::take_sample(Samples& samples) {
  samples.resize(table_->size());
  choose_date_column();
  const std::string_view date = value_of(date_).text.substr(0, sample_length);
  for (const FieldId field : table_->present()) {
    const records::Value& value = (*table_)[field];
    if (!value.text.empty() && samples[field].size() < sample_records) {
      // Only a time of day goes with the date.
      const bool has_date = contains(value.text.substr(0, 3), ":");
      samples[field].push_back({value.kind, std::string(value.text.substr(0, sample_length)),
                                std::string(has_date ? date : "")});
    }
  }
}

// The column that most records have; of several, the one with the most usual name.
void Layout::choose_usual_column(Role role, const Samples& samples) {
  std::optional<FieldId>& column = columns_[static_cast<std::size_t>(role)];
  std::size_t best_rank = 0;
  for (FieldId field = 0; field < samples.size(); ++field) {
    const std::optional<UsualName> name = usual_name(table_->path(field));
    if (!name || name->role != role || table_->has_members(field) ||
        (role == Role::cpu && !are_cpu_numbers(samples[field]))) {
      continue;
    }
    if (!column || std::tuple(samples[field].size(), best_rank) >
                       std::tuple(samples[*column].size(), name->rank)) {
      column = field;
      best_rank = name->rank;
    }
  }
}

void Layout::find_named_column(Role role, RecordReader& reader, const Input& input,
                               Samples& samples) {
  const auto index = static_cast<std::size_t>(role);
  const std::string path = records::path_of_name(*given_[index]);
  table_->seek(path);
  std::optional<FieldId> field = table_->find(path);
  for (FieldId known = table_->size(); !field || samples[*field].empty();) {
    const ReadStatus status = reader.next();
    if (status == ReadStatus::ended) {
      break;
    }
    if (std::exchange(known, table_->size()) != table_->size()) {
      field = table_->find(path);
      samples.resize(table_->size());
    }
    if (status == ReadStatus::ready && field && !(*table_)[*field].text.empty()) {
      take_sample(samples);
    }
  }
  if (!field || table_->has_members(*field)) {
    throw Error(fmt::format("--{}-column: {} has no column `{}`; it has {}", role_names[index],
                            input.name(), *given_[index], list_columns(*table_)));
  }
  columns_[index] = field;
}

void Layout::set_clock(const Samples& samples, const ReadOptions& options) {
  const std::optional<FieldId> time = columns_[static_cast<std::size_t>(Role::time)];
  if (time && !samples[*time].empty()) {
    const std::string& path = table_->path(*time);
    clock_ = LogClock(path, unit_in_name(path), samples[*time], options);
  }
  // Such a column need not be when the event happened, so it is only suggested.
  for (FieldId field = 0; !time && !clock_.has_suggestion() && field < samples.size(); ++field) {
    if (!samples[field].empty() && samples[field][0].kind != records::Value::Kind::bare &&
        parse_date(samples[field][0].text, DateOrder::unknown)) {
      clock_.suggest(table_->path(field));
    }
  }
  if (!clock_.needs_date_column()) {
    date_.reset();
  }
}

std::vector<FieldId> Layout::fields(bool needs_cpu) const {
  std::vector<FieldId> fields;
  for (std::size_t role = 0; role < role_count; ++role) {
    if (columns_[role] && (needs_cpu || static_cast<Role>(role) != Role::cpu)) {
      fields.push_back(*columns_[role]);
    }
  }
  if (date_) {
    fields.push_back(*date_);
  }
  return fields;
}

// Whether there are times and CPUs was settled when the log was opened.
bool Layout::adopt_slowly() {
  for (; known_fields_ < table_->size(); ++known_fields_) {
    const std::optional<UsualName> name = usual_name(table_->path(known_fields_));
    if (name && name->role != Role::time && name->role != Role::cpu && !has(name->role) &&
        !given_[static_cast<std::size_t>(name->role)]) {
      columns_[static_cast<std::size_t>(name->role)] = known_fields_;
    }
  }
  return true;
}

}  // namespace dtq::logs
