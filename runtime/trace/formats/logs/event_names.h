#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/abi/probe.h"
#include "runtime/base/input/recent_names.h"
#include "runtime/base/input/scanning.h"
#include "runtime/base/text_hash.h"
#include "runtime/trace/formats/records/schema.h"
#include "runtime/trace/model/contents.h"

namespace dtq::logs {

// event:::NAME, for each name that a log has shown.
class EventNames {
 public:
  static constexpr std::size_t max_names = 65'536;
  static constexpr std::size_t max_length = 1024;

  using Type = records::RecordType;

  // `nameless` is for a record that has no name, or one too many.
  EventNames(Contents& contents, records::Schema& schema, std::string_view nameless)
      : contents_(&contents), schema_(&schema), nameless_(nameless) {}

  std::string_view nameless() const { return nameless_; }

  Type operator[](std::string_view name);
  // For a name in the table's record, which may have spaces around it.
  [[gnu::always_inline]] Type find(const records::FieldTable& table, std::string_view name) {
    const auto find_anew = [&] { return (*this)[trimmed(name)]; };
    if (name.size() > ShortText::capacity) {
      return find_anew();
    }
    return recent_.look_up(name.empty() ? ShortText() : table.shortened(name), find_anew);
  }

  // Notes a description of the script's, and says whether some name so far matches it.
  bool watch(const ProbeName& pattern);
  // Whether one has matched the last description by now.
  bool has_match() const { return has_match_; }
  // For a copy on another thread: a new name is then only counted as a lesson.
  void freeze() { contents_ = nullptr; }
  std::uint64_t lessons() const { return lessons_; }
  bool has_overflowed() const { return has_overflowed_; }

 private:
  Type add(std::string_view name);
  bool mark_if_named(const Type& type, const ProbeName& pattern);

  Contents* contents_;
  records::Schema* schema_;
  std::string_view nameless_;
  // The keys are the contents'.
  boost::unordered_flat_map<std::string_view, Type, TextHash> types_;
  RecentNames<Type> recent_;
  std::vector<ProbeName> patterns_;
  bool has_match_ = false;
  std::uint64_t lessons_ = 0;
  bool has_overflowed_ = false;
};

}  // namespace dtq::logs
