#include "runtime/engine/state/guest_memory.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "runtime/engine/state/fault.h"

namespace dtq {
namespace {

[[noreturn]] void refuse(std::uint64_t address, std::string detail = {}) {
  throw Fault{FaultKind::bad_address, static_cast<Word>(address), std::move(detail)};
}

}  // namespace

GuestMemory::GuestMemory(const Options& options, Frame& frame, Variables& variables,
                         const StringPool& strings)
    : options_(options), frame_(frame), variables_(variables), strings_(strings) {}

Word GuestMemory::allocate(std::uint64_t size) {
  const auto start = static_cast<std::uint64_t>(frame_.scratch_used);
  if (size > options_.scratch_size || frame_.scratch_of_clause + size > options_.scratch_size ||
      start + size > std::numeric_limits<std::int32_t>::max()) {
    throw Fault{FaultKind::out_of_scratch, static_cast<Word>(size), "raise it with -x scratchsize"};
  }
  const std::uint64_t end = start + (words_for(size) * sizeof(Word));
  if (start == 0 && !scratch_.bytes.empty()) {
    scratch_.address = guest::scratch | ((++scratch_firings_ << 32) & ~guest::range_mask);
  }
  scratch_.bytes.resize(start);
  scratch_.bytes.resize(end);
  frame_.scratch_used = static_cast<Word>(end);
  frame_.scratch_of_clause += static_cast<Word>(end - start);
  return static_cast<Word>(scratch_.address + start);
}

std::span<char> GuestMemory::writable(std::uint64_t address) {
  std::span<char> area;
  std::uint64_t offset = address & ~guest::range_mask;
  switch (address & guest::range_mask) {
    case guest::globals:
      area = variables_.addressable_globals();
      break;
    case guest::locals:
      area = variables_.addressable_locals();
      break;
    case guest::thread:
      area = variables_.addressable_thread(offset >> guest::offset_bits);
      offset %= std::uint64_t{1} << guest::offset_bits;
      break;
    case guest::scratch:
      area = std::span(scratch_.bytes).first(frame_.scratch_used);
      offset = address - scratch_.address;
      break;
    default:
      break;
  }
  return area.subspan(std::min<std::uint64_t>(offset, area.size()));
}

GuestMemory::Extent GuestMemory::in_string(std::uint64_t address) const {
  const Word id = string_behind(static_cast<Word>(address));
  const std::size_t offset = address % (std::uint64_t{1} << guest::offset_bits);
  const std::string_view text = strings_[id];
  const std::size_t end = std::max<std::size_t>(text.size(), options_.string_size()) + 1;
  if (offset >= end) {
    refuse(address);
  }
  const std::string_view rest = text.substr(std::min(offset, text.size()));
  return {rest, end - offset - rest.size()};
}

GuestMemory::Extent GuestMemory::in_event(std::uint64_t address) const {
  const std::span<const Region> regions = batch_->regions(frame_.row - batch_->rows().data());
  // Regions may overlap, and the one that goes on furthest serves every read.
  std::optional<Extent> longest;
  for (const Region& region : regions) {
    // An empty region still stands for an empty string.
    if (address - region.address < std::max<std::uint64_t>(region.size, 1)) {
      const std::string_view bytes = batch_->bytes(region).substr(address - region.address);
      if (!longest || bytes.size() > longest->bytes.size()) {
        longest = {bytes, 0, region.is_cut};
      }
    }
  }
  if (longest) {
    return *longest;
  }
  if (address == static_cast<std::uint32_t>(AT_FDCWD) || static_cast<Word>(address) == AT_FDCWD) {
    refuse(address, "that is AT_FDCWD; openat and its kin have their path in arg1");
  }
  if ((address & guest::range_mask) == guest::scratch) {
    refuse(address, "not within what this firing got from alloca() or copyin()");
  }
  const bool is_ours = address >= guest::globals && address < guest::tasks;
  refuse(address, address == 0 || is_ours ? "" : "this event came with no bytes from there");
}

GuestMemory::Extent GuestMemory::readable(std::uint64_t address) {
  if (const std::span<char> bytes = writable(address); !bytes.empty()) {
    return {{bytes.data(), bytes.size()}};
  }
  return strings_.contains(string_behind(static_cast<Word>(address))) ? in_string(address)
                                                                      : in_event(address);
}

void GuestMemory::read(Word address, std::span<char> into) {
  const Extent extent = readable(address);
  const std::size_t available = extent.bytes.size() + extent.padding;
  if (into.size() > available) {
    refuse(address + static_cast<std::uint64_t>(available),
           extent.is_cut
               ? fmt::format("the trace holds only the first {} bytes; live, -x copysize sets that",
                             available)
               : "");
  }
  const std::size_t copied = extent.bytes.copy(into.data(), into.size());
  std::ranges::fill(into.subspan(copied), '\0');
}

std::string GuestMemory::read(Word address, std::uint64_t size) {
  if (size >= std::uint64_t{1} << guest::offset_bits) {
    throw Fault{FaultKind::bad_size, static_cast<Word>(size)};
  }
  std::string bytes(size, '\0');
  if (size > 0) {
    read(address, bytes);
  }
  return bytes;
}

void GuestMemory::write(Word address, std::string_view bytes) {
  const std::span<char> into = writable(address);
  if (bytes.size() > into.size()) {
    refuse(address + static_cast<std::uint64_t>(into.size()),
           string_behind(address) != null_string ? "that memory is read-only" : "");
  }
  std::ranges::copy(bytes, into.begin());
}

std::string_view GuestMemory::text_at(Word address, std::uint64_t most) {
  const Extent extent = readable(address);
  const std::string_view text =
      extent.bytes.substr(0, std::min<std::uint64_t>(extent.bytes.find('\0'), most));
  cut_strings_ += extent.is_cut && text.size() == extent.bytes.size() && text.size() < most ? 1 : 0;
  return text;
}

}  // namespace dtq
