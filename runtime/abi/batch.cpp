#include "runtime/abi/batch.h"

namespace dtq {

Batch::Batch(const CapturePlan& plan) : width_(plan.columns.size()) {
  for (std::size_t i = 0; i < width_; ++i) {
    if (!is_implicit_field(plan.columns[i].name)) {
      initially_missing_ |= Column(i).mask();
    }
    if (plan.columns[i].type == FieldType::string) {
      string_columns_ |= Column(i).mask();
    }
  }
}

void Batch::grow() {
  capacity_ = std::max<std::size_t>(16, capacity_ * 2);
  rows_.resize(capacity_);
  values_.resize(capacity_ * width_);
}

void Batch::set_extra(Column column, Word value, bool is_string) {
  remove_extra(column);
  extras_.push_back({static_cast<std::uint32_t>(size_ - 1), column, is_string, value});
}

void Batch::remove_extra(Column column) {
  for (std::size_t end = extras_.size(); end > 0 && extras_[end - 1].row == size_ - 1; --end) {
    if (extras_[end - 1].column.index() == column.index()) {
      extras_.erase(extras_.begin() + static_cast<std::ptrdiff_t>(end - 1));
      return;
    }
  }
}

std::span<const ExtraValue> Batch::extras(std::size_t row) const {
  return std::ranges::equal_range(extras_, row, {}, &ExtraValue::row);
}

void Batch::add_memory(std::uint64_t address, std::string_view bytes, bool is_cut) {
  regions_.push_back({address, static_cast<std::uint32_t>(byte_count_),
                      static_cast<std::uint32_t>(bytes.size()), is_cut});
  ++region_count_;
  keep_text(bytes);
}

std::span<const Region> Batch::regions(std::size_t row) const {
  const std::size_t first = rows_[row].first_region;
  const std::size_t end = row + 1 < size_ ? rows_[row + 1].first_region : regions_.size();
  return std::span(regions_).subspan(first, end - first);
}

std::string_view Batch::bytes(const Region& region) const {
  return {bytes_.data() + region.offset, region.size};
}

void Batch::append_copy(const Batch& from, std::size_t row, Time time, std::uint32_t slot) {
  ThreadIdentity thread = from.rows_[row].thread;
  thread.slot = slot;
  append_copy(from, row, from.rows_[row].probe, time, thread);
}

void Batch::append_copy(const Batch& from, std::size_t row, ProbeId probe, Time time,
                        const ThreadIdentity& thread) {
  append(probe, time, thread);
  for (std::size_t i = 0; i < width_; ++i) {
    const Column column(i);
    if ((string_columns_ & column.mask()) != 0) {
      set_string(column, from.text(from.values(row)[i]));
    } else {
      set(column, from.values(row)[i]);
    }
  }
  rows_[size_ - 1].missing = from.rows_[row].missing;
  for (const ExtraValue& extra : from.extras(row)) {
    if (extra.is_string) {
      set_string(extra.column, from.text(extra.value));
    } else {
      set(extra.column, extra.value);
    }
  }
  for (const Region& region : from.regions(row)) {
    add_memory(region.address, from.bytes(region), region.is_cut);
  }
}

void Batch::clear() {
  std::fill_n(values_.begin(), size_ * width_, 0);
  size_ = 0;
  region_count_ = 0;
  highest_slot_ = 0;
  extras_.clear();
  regions_.clear();
  byte_count_ = 0;
}

}  // namespace dtq
