#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "runtime/abi/options.h"
#include "runtime/engine/output/probe_lines.h"

namespace dtq {

// The actions of one run of a clause, kept for later.
struct Record {
  Origin origin;
  std::vector<Word> queue;
};

// Output that is held back until a later event shows whether it is of interest.
class Speculations {
 public:
  explicit Speculations(const Options& options) : options_(options) {}

  // The lowest free id, or 0 if there is none.
  Word open();
  bool is_open(Word id) const { return open_.contains(id); }
  // `bytes` is what the record counts for against `specsize`.
  void add(Word id, Record record, std::size_t bytes);
  // Frees the id, and gives what it held.
  std::vector<Record> close(Word id);

  void for_each_held(const std::function<void(std::span<const Word>)>& visit) const;

  std::uint64_t failures() const { return failures_; }
  std::uint64_t drops() const { return drops_; }

 private:
  struct Buffer {
    std::vector<Record> records;
    std::size_t bytes = 0;
  };

  const Options& options_;
  std::map<Word, Buffer> open_;
  std::set<Word> freed_;
  std::uint64_t failures_ = 0;
  std::uint64_t drops_ = 0;
};

}  // namespace dtq
