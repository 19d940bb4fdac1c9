#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/frame.h"
#include "runtime/abi/string_pool.h"
#include "runtime/engine/state/variables.h"

namespace dtq {

// All that a D pointer can reach: scratch memory, structs and arrays in variables, strings, and
// the bytes that came with the current event. Any other address throws Fault.
class GuestMemory {
 public:
  GuestMemory(const Options& options, Frame& frame, Variables& variables,
              const StringPool& strings);

  // The batch that the frame's row belongs to.
  const Batch& batch() const { return *batch_; }
  void set_batch(const Batch& batch) { batch_ = &batch; }

  // Zeroed memory that lasts until the firing ends.
  Word allocate(std::uint64_t size);

  // What a firing has taken, for one that is interrupted by another.
  struct Scratch {
    std::uint64_t address = guest::scratch;
    std::vector<char> bytes = {};
  };
  Scratch& scratch() { return scratch_; }

  void read(Word address, std::span<char> into);
  std::string read(Word address, std::uint64_t size);
  void write(Word address, std::string_view bytes);

  // Up to a NUL, `most` bytes or the end of what can be read there. The view lasts until the next
  // call of any function here.
  std::string_view text_at(Word address, std::uint64_t most);

  // How many strings were read that the trace holds only the beginning of.
  std::uint64_t cut_strings() const { return cut_strings_; }
  void add_cut_strings(std::uint64_t count) { cut_strings_ += count; }

  // The bytes from an address to the end of the object that it is in.
  struct Extent {
    std::string_view bytes = {};
    // How many zeros can be read beyond them: a string is an array of `strsize` bytes.
    std::size_t padding = 0;
    bool is_cut = false;
  };

  Extent readable(std::uint64_t address);

 private:
  std::span<char> writable(std::uint64_t address);
  Extent in_string(std::uint64_t address) const;
  Extent in_event(std::uint64_t address) const;

  const Options& options_;
  Frame& frame_;
  Variables& variables_;
  const StringPool& strings_;
  const Batch* batch_ = nullptr;
  Scratch scratch_;
  std::uint64_t scratch_firings_ = 0;
  std::uint64_t cut_strings_ = 0;
};

// The string that a word points into, or `null_string`.
constexpr Word string_behind(Word word) {
  const auto address = static_cast<std::uint64_t>(word);
  return (address & guest::range_mask) == guest::strings
             ? static_cast<Word>((address - guest::strings) >> guest::offset_bits)
             : null_string;
}

}  // namespace dtq
