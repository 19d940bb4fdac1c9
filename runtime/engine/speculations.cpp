#include "runtime/engine/speculations.h"

#include <utility>

namespace dtq {

Word Speculations::open() {
  if (open_.size() >= options_.speculation_count) {
    ++failures_;
    return 0;
  }
  const Word id = freed_.empty() ? static_cast<Word>(open_.size()) + 1 : *freed_.begin();
  freed_.erase(id);
  open_[id] = {};
  return id;
}

void Speculations::add(Word id, Record record, std::size_t bytes) {
  Buffer& buffer = open_.at(id);
  if (buffer.bytes + bytes > options_.speculation_size) {
    ++drops_;
    return;
  }
  buffer.bytes += bytes;
  buffer.records.push_back(std::move(record));
}

std::vector<Record> Speculations::close(Word id) {
  auto closed = open_.extract(id);
  if (closed.empty()) {
    return {};
  }
  freed_.insert(id);
  return std::move(closed.mapped().records);
}

void Speculations::for_each_held(const std::function<void(std::span<const Word>)>& visit) const {
  for (const auto& [id, buffer] : open_) {
    for (const Record& record : buffer.records) {
      visit(record.queue);
    }
  }
}

}  // namespace dtq
