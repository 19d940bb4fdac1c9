// What a pprof profile says of the code that its samples refer to.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/formats/documents/protobuf.h"
#include "runtime/trace/formats/profiles/frames.h"

namespace dtq::pprof {

class CodeTables {
 public:
  // Takes a field of the profile, if it is a string, a mapping, a function or a location. They may
  // come in any order. Throws Damage.
  void add(const documents::ProtoField& field);
  // After the last of those.
  void name_frames();

  // Hears of a string that the profile refers to.
  void expect_string(std::uint64_t place) { last_string_ = std::max(last_string_, place); }
  bool has_all_strings() const { return has_string(last_string_); }
  bool has_string(std::uint64_t place) const { return place < strings_.size(); }
  // Empty if there is none.
  std::string_view string(std::uint64_t place) const {
    return has_string(place) ? std::string_view(strings_[place]) : "";
  }
  // The first mapping is the program's.
  std::string_view program() const;

  // Adds the frames of a location, of which all but the last are inlined. False if it is unknown.
  bool spell(std::uint64_t location, profiles::StackText& stack) const;

 private:
  struct Mapping {
    std::uint64_t start;
    std::uint64_t file_offset;
    std::uint64_t file;
  };
  struct Location {
    std::uint64_t mapping;
    std::uint64_t address;
    // In `lines_`.
    std::size_t first_line;
    std::size_t line_count;
    std::string_view prefix = {};
  };
  struct Function {
    std::uint64_t name;
    std::uint64_t system_name;
  };
  // By the place of the string that each is made of.
  using Texts = boost::unordered_flat_map<std::uint64_t, std::string_view>;

  void add_location(std::string_view message);
  std::string_view text_for(std::uint64_t place, Texts& known,
                            std::string (*make)(std::string_view));

  std::vector<std::string> strings_;
  std::uint64_t last_string_ = 0;
  // These three by their ids.
  boost::unordered_flat_map<std::uint64_t, Mapping> mappings_;
  boost::unordered_flat_map<std::uint64_t, Function> functions_;
  boost::unordered_flat_map<std::uint64_t, Location> locations_;
  std::optional<std::uint64_t> program_;
  // The function of each line of each location: its id, and then its name.
  std::vector<std::uint64_t> lines_;
  std::vector<std::string_view> line_names_;
  std::deque<std::string> texts_;
};

}  // namespace dtq::pprof
