#include "runtime/trace/live/captures.h"

#include <algorithm>

namespace dtq::live {
namespace {

using Base = EventValue::Base;

template <typename Item>
void add_new(std::vector<Item>& to, const std::vector<Item>& items) {
  for (const Item& item : items) {
    if (std::ranges::count(to, item) == 0) {
      to.push_back(item);
    }
  }
}

std::optional<EventValue> located(const EventValue& value, const Locate& locate) {
  if (value.base != Base::argument && value.base != Base::field) {
    return value;
  }
  std::optional<EventValue> result = locate(value.base, value.index);
  if (result) {
    Word& last = result->loads.empty() ? result->offset : result->loads.back();
    last = static_cast<Word>(static_cast<std::uint64_t>(last) +
                             static_cast<std::uint64_t>(value.offset));
    result->loads.insert(result->loads.end(), value.loads.begin(), value.loads.end());
  }
  return result;
}

}  // namespace

Locate first_words(std::size_t count) {
  return [count](Base base, std::size_t index) {
    return base == Base::argument && index < count ? std::optional<EventValue>({base, index})
                                                   : std::nullopt;
  };
}

void merge(Wish& into, const Wish& more) {
  if (!into || !more) {
    into = into ? into : more;
    return;
  }
  into->kernel_stack |= more->kernel_stack;
  into->user_stack |= more->user_stack;
  add_new(into->saves, more->saves);
  add_new(into->reads, more->reads);
}

void Captures::add(const Probe& probe, const Locate& locate, Wish& wish) const {
  for (const Enabling& enabling : plan_->enablings) {
    if (!enabling.matches(probe)) {
      continue;
    }
    const auto wants = [&](const char* field) {
      return probe.signature->find(field) != nullptr &&
             (enabling.columns & plan_->string_column(field).mask()) != 0;
    };
    Capture capture = {wants("stack"), wants("ustack")};
    for (const SavedValue& save : enabling.saves) {
      capture.saves.push_back({save.slot, located(save.value, locate).value_or(EventValue())});
    }
    for (const MemoryRead& read : enabling.reads) {
      const std::optional<EventValue> address = located(read.address, locate);
      const std::optional<EventValue> size = located(read.size, locate);
      if (address && size) {
        capture.reads.push_back({*address, *size, read.is_string});
      }
    }
    merge(wish, capture);
  }
}

Wish Captures::wish_for(const Probe& probe, const Locate& locate) const {
  Wish wish;
  add(probe, locate, wish);
  return wish;
}

Wish Captures::wish_for(std::span<const ProbeId> probes, const Locate& locate) const {
  Wish wish;
  for (const ProbeId probe : probes) {
    add((*catalogue_)[probe], locate, wish);
  }
  return wish;
}

Wish Captures::wish_for(const char* provider, std::initializer_list<const char*> names) const {
  std::vector<ProbeId> probes;
  for (const char* name : names) {
    if (const std::optional<ProbeId> probe = catalogue_->find({provider, "vmlinux", "", name})) {
      probes.push_back(*probe);
    }
  }
  return wish_for(probes);
}

}  // namespace dtq::live
