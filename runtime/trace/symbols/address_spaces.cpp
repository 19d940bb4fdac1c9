#include "runtime/trace/symbols/address_spaces.h"

#include <algorithm>
#include <utility>

#include "runtime/base/clock.h"
#include "runtime/trace/symbols/process_maps.h"

namespace dtq::symbols {
namespace {

// Binaries that no process maps are kept for the next one, as when `make` runs a compiler again.
constexpr std::size_t idle_binaries = 128;

bool is_anonymous(std::string_view path) {
  for (const std::string_view prefix :
       {"//anon", "/anon_hugepage", "/dev/zero", "/SYSV", "[anon", "[heap", "[stack"}) {
    if (path.starts_with(prefix)) {
      return true;
    }
  }
  return path.empty();
}

auto first_ending_after(std::vector<CodeRange>& ranges, std::uint64_t address) {
  return std::ranges::upper_bound(ranges, address, {}, &CodeRange::end);
}

// Returns whether it covered anything.
bool insert(Image& image, const CodeRange& range) {
  const auto first = first_ending_after(image.ranges, range.start);
  const auto last = std::ranges::lower_bound(image.ranges, range.end, {}, &CodeRange::start);
  std::vector<CodeRange> pieces = {range};
  for (auto old = first; old != last; ++old) {
    if (old->start < range.start) {
      pieces.insert(pieces.begin(), *old)->end = range.start;
    }
    if (old->end > range.end) {
      pieces.push_back({range.end, old->end, old->offset_of(range.end), old->binary, old->since});
    }
    old->until = range.since;
    image.replaced.push_back(std::move(*old));
  }
  const bool has_covered = first != last;
  image.ranges.insert(image.ranges.erase(first, last), pieces.begin(), pieces.end());
  return has_covered;
}

const CodeRange* look_up(Image& image, Time time, std::uint64_t address) {
  const auto found = first_ending_after(image.ranges, address);
  if (found == image.ranges.end() || !found->contains(address)) {
    return nullptr;
  }
  if (found->since > time) [[unlikely]] {
    for (const CodeRange& range : image.replaced) {
      if (range.contains(address) && time < range.until) {
        return &range;
      }
    }
  }
  return &*found;
}

}  // namespace

CodeRange AddressSpaces::range_of(const Mapping& mapping, Time time) {
  CodeRange range = {mapping.start, mapping.start + mapping.size, mapping.offset, nullptr, time};
  if (is_anonymous(mapping.path)) {
    return range;
  }
  if (binaries_.size() >= next_sweep_) {
    drop_idle_binaries();
  }
  // The vDSO of a 32-bit process has the same name as the other.
  const std::uint64_t identity =
      mapping.path.starts_with('[') ? std::uint64_t{mapping.start >> 32 == 0} : mapping.inode;
  KeptBinary& kept = binaries_[{mapping.path, mapping.build_id, identity}];
  if (!kept.binary || kept.binary->is_stale()) {
    kept.binary = std::make_shared<Binary>(mapping, time, processes_, lines_, report_);
  }
  kept.last_mapped = ++mappings_made_;
  range.binary = kept.binary;
  return range;
}

void AddressSpaces::drop_idle_binaries() {
  std::vector<std::uint64_t> idle;
  for (const auto& [key, kept] : binaries_) {
    if (kept.binary.use_count() == 1) {
      idle.push_back(kept.last_mapped);
    }
  }
  if (idle.size() > idle_binaries) {
    std::ranges::sort(idle, std::greater());
    std::erase_if(binaries_, [&](const auto& entry) {
      return entry.second.binary.use_count() == 1 &&
             entry.second.last_mapped <= idle[idle_binaries];
    });
  }
  next_sweep_ = binaries_.size() + std::max(idle_binaries, binaries_.size() / 4);
}

void AddressSpaces::map(std::int32_t pid, Time time, const Mapping& mapping) {
  const bool is_sound = mapping.start + mapping.size > mapping.start;
  Image& image = image_at(pid, forever);
  if (is_sound && insert(image, range_of(mapping, time))) {
    expiries_.push_back({time, pid});
  }
  watch_for_runtime(image, mapping);
}

Image& AddressSpaces::begin_image(std::int32_t pid, Time time) {
  exit(pid, time);
  return images_[pid].emplace_back(Image{pid, time});
}

void AddressSpaces::fork(std::int32_t parent, std::int32_t child, Time time) {
  Image& original = image_at(parent, forever);
  if (original.ranges.empty() && original.next_reading == 0) {
    read_mappings(original);
  }
  std::vector<CodeRange> ranges = original.ranges;
  begin_image(child, time).ranges = std::move(ranges);
}

void AddressSpaces::exit(std::int32_t pid, Time time) {
  if (const auto found = images_.find(pid); found != images_.end()) {
    found->second.back().until = time;
    expiries_.push_back({time, pid});
  }
}

// The events have the last word, so this only fills their gaps.
void AddressSpaces::read_mappings(Image& image) {
  if (processes_ != Processes::live) {
    return;
  }
  constexpr Time shortest_interval = 1'000'000;
  constexpr Time longest_interval = 1'000'000'000;
  image.next_reading = read_clock(CLOCK_MONOTONIC) + image.reading_interval;
  image.reading_interval =
      std::clamp(image.reading_interval * 2, shortest_interval, longest_interval);
  for (const Mapping& mapping : read_process_maps(image.pid)) {
    const auto next = first_ending_after(image.ranges, mapping.start);
    if (next == image.ranges.end() || next->start >= mapping.start + mapping.size) {
      insert(image, range_of(mapping, 0));
      watch_for_runtime(image, mapping);
    }
  }
}

void AddressSpaces::forget_before(Time time) {
  // A thread can be sampled for a moment after it has told of its end.
  constexpr Time grace = 100'000'000;
  const Time limit = time - std::min(time, grace);
  const auto has_expired = [&](const auto& thing) { return thing.until < limit; };
  for (; !expiries_.empty() && expiries_.front().time < limit; expiries_.pop_front()) {
    const auto found = images_.find(expiries_.front().pid);
    if (found == images_.end()) {
      continue;
    }
    std::erase_if(found->second, has_expired);
    for (Image& image : found->second) {
      std::erase_if(image.replaced, has_expired);
    }
    if (found->second.empty()) {
      images_.erase(found);
    }
  }
}

Image& AddressSpaces::image_at(std::int32_t pid, Time time) {
  std::vector<Image>& images = images_[pid];
  if (images.empty()) {
    images.push_back({pid});
  }
  auto image = std::prev(images.end());
  while (image != images.begin() && image->since > time) {
    --image;
  }
  return *image;
}

const CodeRange* AddressSpaces::find(Image& image, Time time, std::uint64_t address) {
  if (const CodeRange* range = look_up(image, time, address)) [[likely]] {
    return range;
  }
  if (processes_ != Processes::live || image.until != forever || time < image.next_reading) {
    return nullptr;
  }
  read_mappings(image);
  return look_up(image, time, address);
}

JitMap& AddressSpaces::jit_map_of(Image& image) {
  if (!image.jit_map) {
    image.jit_map = std::make_unique<JitMap>(image.pid, image.since, processes_);
  }
  return *image.jit_map;
}

void AddressSpaces::watch_for_runtime(Image& image, const Mapping& mapping) {
  if (JitMap::is_of_runtime(mapping)) {
    jit_map_of(image).meet_runtime(mapping);
    if (awaits_maps_ && image.jit_map->is_yet_to_come()) {
      awaited_.insert(image.pid);
    }
  }
  // By the time that its names are asked for, a container's files will be out of reach.
  if (awaited_.contains(image.pid)) {
    for (const CodeRange& range : image.ranges) {
      if (range.binary) {
        range.binary->load(image.pid, false);
      }
    }
  }
}

void AddressSpaces::await_maps(bool awaits) {
  awaits_maps_ = awaits;
  awaited_.clear();
}

void AddressSpaces::check_awaited() {
  std::erase_if(awaited_, [&](std::int32_t pid) {
    return !jit_map_of(image_at(pid, forever)).is_yet_to_come();
  });
}

std::optional<Symbol> AddressSpaces::find_jit_symbol(Image& image, Time time, std::uint64_t address,
                                                     bool is_generated) {
  if (awaited_.contains(image.pid)) {
    return std::nullopt;
  }
  JitMap& map = jit_map_of(image);
  std::optional<Symbol> symbol = map.find(time, address);
  if (std::optional<Notice> advice = is_generated ? map.take_advice() : std::nullopt) {
    report_.add_notice(std::move(*advice));
  }
  return symbol;
}

}  // namespace dtq::symbols
