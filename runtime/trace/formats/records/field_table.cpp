#include "runtime/trace/formats/records/field_table.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <algorithm>

#include "runtime/base/input/scanning.h"
#include "runtime/base/spelling.h"
#include "runtime/trace/model/notice.h"

namespace dtq::records {
namespace {

constexpr std::size_t max_key_length = 256;

}  // namespace

std::string path_of_key(std::string_view key) {
  std::string text(key.substr(0, max_key_length));
  // "time (µs)" must not become time_s.
  boost::replace_all(text, "\u00b5", "u");
  boost::replace_all(text, "\u03bc", "u");
  std::string path;
  std::string gap;
  for (const char c : text) {
    if (!is_word_character(c)) {
      gap += c;
      continue;
    }
    if (!gap.empty() && !path.empty()) {
      path += gap == "." ? '.' : '_';
    }
    gap.clear();
    if (is_digit(c) && (path.empty() || path.back() == '.')) {
      path += '_';
    }
    path += c;
  }
  return path.empty() ? "field" : path;
}

std::string path_of_name(std::string_view name) {
  take(name, "args->");
  const bool is_path = std::ranges::all_of(
      name, [](char c) { return is_word_character(c) || c == '.' || c == '[' || c == ']'; });
  return is_path && contains(name, "[") ? std::string(name) : path_of_key(name);
}

std::string loosened(std::string_view path) {
  std::string loose = lower_case(path);
  std::erase(loose, '_');
  std::erase(loose, '-');
  std::ranges::replace(loose, '>', '.');
  return loose;
}

bool is_within(std::string_view path, std::string_view start) {
  return path.starts_with(start) &&
         (path.size() == start.size() || path[start.size()] == '.' || path[start.size()] == '[');
}

std::optional<FieldId> FieldTable::add(const std::string& path, bool is_excess) {
  if (const auto found = ids_.find(path); found != ids_.end()) {
    return found->second;
  }
  if ((is_excess || entries_.size() >= max_fields) &&
      (sought_.empty() || !is_within(sought_, loosened(path)))) {
    has_omissions_ = true;
    return std::nullopt;
  }
  return insert(path);
}

std::optional<FieldId> FieldTable::add_member(std::optional<FieldId> parent, std::string_view key,
                                              const std::string& name) {
  if (const auto found = members_.find({parent, std::string(key)}); found != members_.end()) {
    return found->second;
  }
  const std::string whole = parent ? path(*parent) + '.' + name : name;
  std::optional<FieldId> field = add(whole);
  for (int twin = 2; field && !member_fields_.emplace(parent, *field).second; ++twin) {
    field = add(fmt::format("{}_{}", whole, twin));
  }
  if (field) {
    members_.emplace(std::pair(parent, key), *field);
  }
  return field;
}

std::optional<FieldId> FieldTable::find(const std::string& path) const {
  if (const auto found = ids_.find(path); found != ids_.end()) {
    return found->second;
  }
  const auto found = std::ranges::find(entries_, loosened(path),
                                       [](const Entry& entry) { return loosened(entry.path); });
  return found == entries_.end() ? std::nullopt : std::optional<FieldId>(found - entries_.begin());
}

FieldId FieldTable::insert(const std::string& path) {
  if (const auto found = ids_.find(path); found != ids_.end()) {
    return found->second;
  }
  std::optional<FieldId> parent;
  if (const std::size_t last_step = path.find_last_of(".["); last_step != std::string::npos) {
    parent = insert(path.substr(0, last_step));
    entries_[*parent].has_members = true;
  }
  ids_.emplace(path, size());
  entries_.push_back({path, parent});
  slots_.emplace_back();
  present_.emplace_back();
  return size() - 1;
}

void FieldTable::report(std::string_view input_name, TraceReport& report) const {
  if (has_omissions_) {
    report.add_notice(Notice::remark(
        "fields-left-out",
        "{}: some fields are left out; the limits are {} fields, {} elements of an array and {} "
        "levels",
        input_name, max_fields, max_elements, max_depth));
  }
}

void FieldTable::seek(std::string_view path) {
  sought_ = loosened(path);
  ++version_;
}

void FieldTable::always_want(FieldId field) {
  ++version_;
  entries_[field].is_always_wanted = slots_[field].is_wanted = true;
}

void FieldTable::want_only(std::span<const FieldId> fields) {
  ++version_;
  for (FieldId field = 0; field < size(); ++field) {
    slots_[field].is_wanted = entries_[field].is_always_wanted;
  }
  wanted_end_ = fields.empty() ? 0 : std::ranges::max(fields) + 1;
  for (const FieldId field : fields) {
    for (std::optional<FieldId> step = field; step; step = entries_[*step].parent) {
      slots_[*step].is_wanted = true;
    }
  }
}

}  // namespace dtq::records
