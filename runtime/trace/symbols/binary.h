#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/trace/symbols/call_frames.h"
#include "runtime/trace/symbols/function_table.h"
#include "runtime/trace/symbols/source_lines.h"
#include "runtime/trace/symbols/symbolizer.h"

namespace dtq::symbols {

// Where a stack's frame is: after a call, or at the instruction that was about to run.
enum class Position : std::uint8_t { exact, after_call };

// An address within the instruction that the frame is at.
constexpr std::uint64_t instruction_of(std::uint64_t address, Position position) {
  return address - (position == Position::after_call ? 1 : 0);
}

enum class Lines : bool { left_out, shown };

// A program or a library, shared by the processes that map it. It is read when it is first asked
// about, on behalf of the process `pid`. Addresses are offsets in the file.
class Binary {
 public:
  struct Frame {
    // With its newline, and after the lines of any functions that were inlined there.
    std::string line;
    // Whether the file could be read.
    bool is_in_elf;
    std::optional<FrameRule> rule = {};
    // It has no rule, but is known to have pushed nothing.
    bool is_frameless = false;
    bool has_sought_rule = false;
  };

  // `mapping` is the first of it, and `time` is 0 if it is not known when that was made.
  Binary(Mapping mapping, Time time, Processes processes, Lines lines, TraceReport& report);

  // Whether a new mapping of the same path and inode may be of something else than was read.
  bool is_stale() const;

  // Reads the file now, unless that has been done.
  void load(std::int32_t pid, bool for_unwinding);

  Symbol symbol_at(std::int32_t pid, std::uint64_t offset, Position position);
  // The variable that lies `distance` bytes after the code at `offset`, once the file is loaded.
  std::optional<Symbol> variable_at(std::int32_t pid, std::uint64_t offset, std::uint64_t distance);
  // The first word of the variable of that name, as the file has it, or else 0.
  std::uint64_t constant(std::int32_t pid, std::string_view name);
  // These references last until the next call of either.
  Frame& named_frame(std::int32_t pid, std::uint64_t offset, Position position);
  const Frame& frame_with_rule(std::int32_t pid, std::uint64_t offset, Position position);

 private:
  struct Opened {
    ElfFile file;
    std::optional<ElfFile> debug_file;
  };
  // Tells one content of a file from another.
  struct Version {
    std::uint64_t inode = 0;
    std::int64_t modified = 0;

    bool operator==(const Version&) const = default;
  };

  static Version version_of(const ElfFile& file);
  std::vector<std::string> candidates(std::int32_t pid) const;
  bool accepts(const ElfFile& file);
  bool fits(const ElfFile& file) const;
  std::optional<Opened> open(std::int32_t pid);
  void tell_of_missing(bool is_another);
  void find_rule(std::int32_t pid, std::uint64_t offset, Position position, Frame& frame);
  std::string root_of(std::int32_t pid) const;
  void load_lines(std::int32_t pid, const Opened& opened);
  void tell_of_missing_lines();
  std::string text_of_frame(std::int32_t pid, std::uint64_t offset, Position position);

  Mapping mapping_;
  Time mapped_at_;
  Processes processes_;
  Lines lines_;
  TraceReport& report_;
  std::string module_;

  bool has_sought_functions_ = false;
  bool has_sought_call_frames_ = false;
  // Set once the file has been found.
  std::optional<Version> version_;
  std::vector<Segment> segments_;
  FunctionTable functions_;
  std::optional<FunctionTable> variables_;
  std::map<std::string, std::uint64_t, std::less<>> constants_;
  std::unique_ptr<CallFrames> call_frames_;
  // Null unless lines are shown and the file has some.
  std::unique_ptr<SourceLines> source_lines_;
  bool has_told_of_lines_ = false;
  boost::unordered_flat_map<std::uint64_t, Frame> frames_;
};

}  // namespace dtq::symbols
