#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/abi/probe.h"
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

  [[gnu::always_inline]] Type operator[](std::string_view name) {
    if (name.empty()) {
      name = {nameless_.data(), nameless_.size()};
    }
    Recent& recent = recent_[(name.size() + (name.front() * 8UL) + name.back()) % recent_.size()];
    return is_same_name(recent.name, name) ? recent.type : find(name, recent);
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
  struct Recent {
    std::string_view name;
    Type type;
  };

  Type find(std::string_view name, Recent& recent);
  Type add(std::string_view name);
  bool mark_if_named(const Type& type, const ProbeName& pattern);

  Contents* contents_;
  records::Schema* schema_;
  std::string_view nameless_;
  // The keys are the contents'.
  boost::unordered_flat_map<std::string_view, Type, TextHash> types_;
  // Spares most records the hashing.
  std::array<Recent, 128> recent_ = {};
  std::vector<ProbeName> patterns_;
  bool has_match_ = false;
  std::uint64_t lessons_ = 0;
  bool has_overflowed_ = false;
};

}  // namespace dtq::logs
