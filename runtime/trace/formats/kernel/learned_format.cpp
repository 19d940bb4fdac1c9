#include "runtime/trace/formats/kernel/learned_format.h"

#include <algorithm>
#include <cstring>
#include <functional>

namespace dtq::kernel {
namespace {

using Type = Value::Type;
// As in __data_loc: a length in the high 16 bits, and an offset in the low 16.
using Location = std::uint32_t;

// It points outside of any payload.
constexpr Location absent = 0xffff'ffff;
constexpr std::size_t header_size = sizeof(std::uint32_t);
constexpr std::size_t slot_size = sizeof(Word) + sizeof(Location);
constexpr std::size_t no_slot = std::string_view::npos;

static_assert(header_size + (LearnedFormat::max_fields * slot_size) + LearnedFormat::max_text <
              0xffff);

constexpr std::size_t number_offset(std::size_t slot) {
  return header_size + (slot * slot_size);
}

constexpr std::size_t location_offset(std::size_t slot) {
  return number_offset(slot) + sizeof(Word);
}

std::uint32_t load32(std::string_view payload, std::size_t offset) {
  std::uint32_t value = 0;
  std::memcpy(&value, payload.data() + offset, sizeof value);
  return value;
}

template <typename T>
void store(std::string& payload, std::size_t offset, T value) {
  std::memcpy(payload.data() + offset, &value, sizeof value);
}

void clear_slots(std::string& payload, std::size_t count) {
  payload.assign(number_offset(count), '\0');
  store(payload, 0, static_cast<std::uint32_t>(count));
  for (std::size_t slot = 0; slot < count; ++slot) {
    store(payload, location_offset(slot), absent);
  }
}

bool lies_within(std::string_view part, std::string_view whole) {
  return std::less_equal()(whole.data(), part.data()) &&
         std::less_equal()(part.data() + part.size(), whole.data() + whole.size());
}

// Appends text to a payload. Values are mostly parts of one line, which is then stored only once.
class TextArea {
 public:
  explicit TextArea(std::string& payload) : payload_(&payload), start_(payload.size()) {}

  Location add(std::string_view text) {
    std::size_t offset = payload_->size();
    if (lies_within(text, longest_)) {
      offset = longest_offset_ + static_cast<std::size_t>(text.data() - longest_.data());
    } else if (offset - start_ + text.size() > LearnedFormat::max_text) {
      return absent;
    } else {
      payload_->append(text);
    }
    if (text.size() > longest_.size()) {
      longest_ = text;
      longest_offset_ = offset;
    }
    return static_cast<Location>((text.size() << 16) | offset);
  }

 private:
  std::string* payload_;
  std::size_t start_;
  std::string_view longest_;
  std::size_t longest_offset_ = 0;
};

}  // namespace

std::size_t LearnedFormat::find_slot(std::string_view name, std::size_t likely) const {
  if (likely < slots_.size() && slots_[likely].name == name) {
    return likely;
  }
  const auto found = std::ranges::find(slots_, name, &Slot::name);
  return found == slots_.end() ? no_slot : static_cast<std::size_t>(found - slots_.begin());
}

void LearnedFormat::add_slot(const Value& value, TracepointFormat& format) {
  std::vector<PayloadField>& fields = value.is_common ? format.common_fields : format.fields;
  const std::size_t index = slots_.size();
  slots_.push_back({std::string(value.name), value.type, value.is_common, fields.size()});
  fields.push_back({std::string(value.name), static_cast<std::uint32_t>(number_offset(index)),
                    sizeof(Word), value.type != Type::unsigned_integer});
  if (value.type == Type::text || value.type == Type::missing_text ||
      (value.type == Type::guessed && !value.number)) {
    make_text(index, format);
  }
}

void LearnedFormat::make_text(std::size_t index, TracepointFormat& format) {
  Slot& slot = slots_[index];
  slot.type = Type::text;
  (slot.is_common ? format.common_fields : format.fields)[slot.position] = {
      slot.name, static_cast<std::uint32_t>(location_offset(index)), sizeof(Location), false,
      PayloadField::Kind::located_text};
}

LearnedFormat::Outcome LearnedFormat::learn(std::span<const Value> values,
                                            TracepointFormat& format) {
  Outcome outcome;
  indexes_.resize(values.size(), no_slot);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Value& value = values[i];
    std::size_t index = find_slot(value.name, indexes_[i]);
    if (index == no_slot && slots_.size() == max_fields) {
      outcome.is_partial = true;
    } else if (index == no_slot) {
      index = slots_.size();
      add_slot(value, format);
      outcome.has_changed = true;
    } else if (slots_[index].type == Type::guessed && !value.number && !value.text.empty() &&
               may_change_types_) {
      make_text(index, format);
      outcome.has_changed = true;
    }
    indexes_[i] = index;
  }
  return outcome;
}

LearnedFormat::Outcome LearnedFormat::pack(std::span<const Value> values, TracepointFormat& format,
                                           std::string& payload) {
  Outcome outcome = learn(values, format);
  clear_slots(payload, slots_.size());
  TextArea texts(payload);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Value& value = values[i];
    const std::size_t index = indexes_[i];
    if (index == no_slot || load32(payload, location_offset(index)) != absent) {
      continue;
    }
    const bool has_text = value.type == Type::text || value.type == Type::guessed;
    if (slots_[index].type == Type::text ? !has_text : !value.number) {
      continue;
    }
    const Location location = has_text ? texts.add(value.text) : 0;
    outcome.is_partial |= location == absent;
    store(payload, number_offset(index), value.number.value_or(0));
    store(payload, location_offset(index), location);
  }
  return outcome;
}

std::string_view LearnedFormat::widen(std::string_view payload, std::string& scratch) const {
  const std::size_t count = load32(payload, 0);
  if (count == slots_.size()) {
    return payload;
  }
  clear_slots(scratch, slots_.size());
  const auto shift = static_cast<Location>((slots_.size() - count) * slot_size);
  for (std::size_t slot = 0; slot < count; ++slot) {
    const Location location = load32(payload, location_offset(slot));
    payload.copy(scratch.data() + number_offset(slot), sizeof(Word), number_offset(slot));
    store(scratch, location_offset(slot), location == absent ? absent : location + shift);
  }
  scratch.append(payload.substr(number_offset(count)));
  return scratch;
}

bool LearnedFormat::has(std::string_view payload, const PayloadField& field) {
  return load32(payload, field.is_text() ? field.offset : field.end()) != absent;
}

void LearnedFormat::set_integer(std::string& payload, const PayloadField& field, Word number) {
  store(payload, field.offset, number);
}

}  // namespace dtq::kernel
