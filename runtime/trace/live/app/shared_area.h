// dtq's hold on the memory that it shares with programs; see runtime/inprocess/probe/area.h.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/inprocess/probe/area.h"
#include "runtime/trace/live/app/description.h"

namespace dtq::live::app {

// For a member of an area, which other processes change at any time.
template <typename Number>
std::atomic_ref<Number> shared(Number& number) {
  return std::atomic_ref<Number>(number);
}

class SharedArea {
 public:
  // An area for programs of that user to join, once it has a `root`. Throws Error.
  static SharedArea invite(std::uint32_t user, std::uint32_t block_count);
  // Nothing if the segment is no area. Throws Error if it is one that this dtq may not or cannot
  // read.
  static std::optional<SharedArea> attach(int id);

  int id() const { return id_; }
  probe::Area* operator->() const { return area_.get(); }
  std::span<probe::Block> blocks() const { return blocks_; }
  // Whether any other process has it attached.
  bool is_in_use() const;

  struct Entry {
    std::size_t index;
    Description description;
    // If not, it is one of a probe's sites.
    bool is_probe;
  };

  // Nothing if it is empty, or makes no sense.
  std::optional<Entry> entry(std::size_t index) const;
  std::vector<Entry> entries() const;
  // The entry of the probe, which is added if no site of it has been reached. Throws Error.
  std::size_t add_probe(const Description& description) const;

  probe::Gate gate(std::size_t entry) const;
  void set_gate(std::size_t entry, probe::Gate gate) const;
  void set_rules(const std::vector<std::string>& globs) const;

  // The dtq that is reading the area, unless that has ended.
  std::optional<std::int32_t> living_reader() const;

 private:
  SharedArea(int id, const probe::Attachment& attachment);

  int id_;
  std::unique_ptr<probe::Area, int (*)(const void*)> area_;
  std::span<probe::Block> blocks_;
};

// What the kernel tells anybody about a segment that has the size of an area.
struct AreaFacts {
  int id;
  std::int32_t creator;
  bool is_invitation;
};

std::vector<AreaFacts> list_areas();

// The ids of a process's System V segments. Nothing if dtq may not look.
std::optional<std::vector<int>> segments_of(std::int32_t pid);

// For a process that has probes and no area.
std::string explain_lack_of_area(std::int32_t pid);

// Throws Error unless dtq may look into the process, and means the same by pids and segments' ids.
void require_reachable(std::int32_t pid);

}  // namespace dtq::live::app
