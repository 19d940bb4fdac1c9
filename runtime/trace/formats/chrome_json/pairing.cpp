#include "runtime/trace/formats/chrome_json/pairing.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "runtime/trace/formats/chrome_json/step.h"

namespace dtq::chrome {
namespace {

struct Begun {
  SortKey key;
  Step::Head head;
  std::string bytes;
};

using Stack = std::vector<Begun>;

// The latest with the end's name. Of several that begin together, it is the last before the end in
// the file, since some programs write each span when it is over.
Stack::reverse_iterator find_begin(Stack& open, const Step::Head& end, std::uint64_t name) {
  constexpr std::ptrdiff_t max_search = 1024;
  auto best = open.rend();
  const auto last = open.rbegin() + std::min(std::ssize(open), max_search);
  for (auto begun = open.rbegin();
       begun != last && (best == open.rend() || begun->key.time == best->key.time); ++begun) {
    if (name == 0 || begun->head.name == name) {
      if (begun->head.place < end.place) {
        return begun;
      }
      best = best == open.rend() ? begun : best;
    }
  }
  return best;
}

void add(SortKey key, const Step::Head& head, std::string& bytes, SpillingSorter& paired) {
  std::memcpy(bytes.data(), &head, sizeof head);
  paired.add(key, bytes);
}

// Of those that begin together, the first to end is the innermost, and so begins last.
void close(Stack& open, Stack::iterator begun, Time end, SpillingSorter& paired) {
  for (auto later = begun + 1; later != open.end() && later->key.time == begun->key.time;
       ++begun, ++later) {
    std::swap(begun->head, later->head);
    std::swap(begun->bytes, later->bytes);
  }
  begun->head.duration = end - begun->key.time;
  add(begun->key, begun->head, begun->bytes, paired);
  open.erase(begun);
}

}  // namespace

void pair_events(SpillingSorter& unpaired, SpillingSorter& paired) {
  std::vector<Stack> by_track;
  std::map<std::string, Stack, std::less<>> by_tree;
  std::string bytes;
  while (const std::optional<SpillingSorter::Event> event = unpaired.take()) {
    Step step = Step::unpack(event->bytes);
    Step::Head& head = step.head;
    const bool is_async = head.phase == Phase::async_begin || head.phase == Phase::async_end;
    by_track.resize(std::max<std::size_t>(by_track.size(), head.track + 1));
    const auto tree = is_async ? by_tree.try_emplace(std::string(step.tree)).first : by_tree.end();
    Stack& open = is_async ? tree->second : by_track[head.track];
    if (head.phase == Phase::begin || head.phase == Phase::async_begin) {
      open.push_back({event->key, head, std::string(event->bytes)});
      continue;
    }
    auto begun = find_begin(open, head, head.name);
    if (begun == open.rend() && !is_async) {
      begun = find_begin(open, head, 0);
    }
    if (begun != open.rend()) {
      head.place = begun->head.place;
      close(open, std::next(begun).base(), event->key.time, paired);
    }
    bytes = event->bytes;
    add(event->key, head, bytes, paired);
    if (is_async && open.empty()) {
      by_tree.erase(tree);
    }
  }
  for (auto& [tree, open] : by_tree) {
    by_track.push_back(std::move(open));
  }
  for (const Stack& open : by_track) {
    for (const Begun& begun : open) {
      paired.add(begun.key, begun.bytes);
    }
  }
}

}  // namespace dtq::chrome
