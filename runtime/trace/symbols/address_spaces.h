// What code each process had where, at each time that can still be asked about.
#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "runtime/trace/symbols/binary.h"
#include "runtime/trace/symbols/jit_map.h"

namespace dtq::symbols {

inline constexpr Time forever = std::numeric_limits<Time>::max();

struct CodeRange {
  std::uint64_t start;
  std::uint64_t end;
  std::uint64_t offset;
  // Null for anonymous memory.
  std::shared_ptr<Binary> binary;
  Time since = 0;
  Time until = forever;

  bool contains(std::uint64_t address) const { return address >= start && address < end; }
  std::uint64_t offset_of(std::uint64_t address) const { return address - start + offset; }
};

// A process from a fork or an exec to the next exec or its end.
struct Image {
  std::int32_t pid;
  Time since = 0;
  Time until = forever;
  // In order of address, and disjoint.
  std::vector<CodeRange> ranges = {};
  // Those that later mappings have covered.
  std::vector<CodeRange> replaced = {};
  std::unique_ptr<JitMap> jit_map = {};
  // An address that is not found has /proc read again, but ever more rarely.
  Time next_reading = 0;
  Time reading_interval = 0;
};

class AddressSpaces {
 public:
  AddressSpaces(Processes processes, TraceReport& report)
      : processes_(processes), report_(report) {}

  void map(std::int32_t pid, Time time, const Mapping& mapping);
  void fork(std::int32_t parent, std::int32_t child, Time time);
  Image& begin_image(std::int32_t pid, Time time);
  void exit(std::int32_t pid, Time time);
  void read_mappings(Image& image);
  void forget_before(Time time);

  // The reference lasts until the next change to any process.
  Image& image_at(std::int32_t pid, Time time);
  // Null if there was no code. The pointer lasts until the next call.
  const CodeRange* find(Image& image, Time time, std::uint64_t address);
  // If the code `is_generated` for certain, the user is told how to give it names.
  std::optional<Symbol> find_jit_symbol(Image& image, Time time, std::uint64_t address,
                                        bool is_generated);

  // See Symbolizer.
  void show_lines(bool shows) { lines_ = shows ? Lines::shown : Lines::left_out; }
  void await_maps(bool awaits);
  void check_awaited();
  const std::set<std::int32_t>& awaited() const { return awaited_; }

 private:
  struct KeptBinary {
    std::shared_ptr<Binary> binary;
    std::uint64_t last_mapped = 0;
  };
  // A process has something that need not be kept past a time.
  struct Expiry {
    Time time;
    std::int32_t pid;
  };

  CodeRange range_of(const Mapping& mapping, Time time);
  void drop_idle_binaries();
  JitMap& jit_map_of(Image& image);
  void watch_for_runtime(Image& image, const Mapping& mapping);

  Processes processes_;
  TraceReport& report_;
  Lines lines_ = Lines::left_out;
  bool awaits_maps_ = false;
  std::set<std::int32_t> awaited_;
  // Oldest first.
  std::unordered_map<std::int32_t, std::vector<Image>> images_;
  std::deque<Expiry> expiries_;
  // By path, build id and inode.
  std::map<std::tuple<std::string, std::string, std::uint64_t>, KeptBinary> binaries_;
  std::uint64_t mappings_made_ = 0;
  std::size_t next_sweep_ = 0;
};

}  // namespace dtq::symbols
