#include "runtime/trace/formats/kernel/learned_format.h"

#include <algorithm>
#include <functional>

#include "runtime/base/input/scanning.h"

namespace dtq::kernel {
namespace {

using Type = Value::Type;
using Slot = PayloadField::Slot;

constexpr std::uint32_t offset_of(std::size_t slot) {
  return static_cast<std::uint32_t>(sizeof(std::uint32_t) + (slot * sizeof(Slot)));
}

static_assert(offset_of(LearnedFormat::max_fields) + LearnedFormat::max_text < 0xffff);

bool lies_within(std::string_view part, std::string_view whole) {
  return std::less_equal()(whole.data(), part.data()) &&
         std::less_equal()(part.data() + part.size(), whole.data() + whole.size());
}

// Appends text to a payload. Values are mostly parts of one line, which is then stored only once.
class TextArea {
 public:
  explicit TextArea(ByteBuffer& payload) : payload_(&payload), start_(payload.size()) {}

  std::uint32_t add(std::string_view text) {
    std::size_t offset = payload_->size();
    if (lies_within(text, longest_)) {
      offset = longest_offset_ + static_cast<std::size_t>(text.data() - longest_.data());
    } else if (offset - start_ + text.size() > LearnedFormat::max_text) {
      return Slot::no_text;
    } else {
      payload_->append(text);
    }
    if (text.size() > longest_.size()) {
      longest_ = text;
      longest_offset_ = offset;
    }
    return static_cast<std::uint32_t>((text.size() << 16) | offset);
  }

 private:
  ByteBuffer* payload_;
  std::size_t start_;
  std::string_view longest_;
  std::size_t longest_offset_ = 0;
};

}  // namespace

// `slot` comes as a guess. For a name that is not known it ends up just past the last.
[[gnu::always_inline]] inline bool LearnedFormat::place(const Value& value,
                                                        std::size_t& slot) const {
  if (slot >= fields_.size() || !is_same_name(fields_[slot].name, value.name)) {
    slot = std::ranges::find(fields_, value.name, &Known::name) - fields_.begin();
  }
  if (slot == fields_.size()) {
    return slot == max_fields;
  }
  return !fields_[slot].is_guessed || value.number || value.text.empty();
}

bool LearnedFormat::place(std::span<const Value> values) {
  slots_.resize(values.size());
  bool is_known = true;
  for (std::size_t i = 0; i < values.size(); ++i) {
    is_known &= place(values[i], slots_[i]);
  }
  return is_known;
}

void LearnedFormat::learn(std::span<const Value> values, TracepointFormat& format) {
  using enum PayloadField::Kind;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Value& value = values[i];
    if (place(value, slots_[i])) {
      continue;
    }
    const bool is_new = slots_[i] == fields_.size();
    const bool is_common = is_new ? value.is_common : fields_[slots_[i]].is_common;
    std::vector<PayloadField>& list = is_common ? format.common_fields : format.fields;
    if (is_new) {
      const bool is_real = value.type == Type::real;
      fields_.push_back(
          {std::string(value.name), value.type == Type::guessed, is_real, is_common, list.size()});
      list.push_back({std::string(value.name), offset_of(slots_[i]), sizeof(Word),
                      value.type != Type::unsigned_integer, is_real ? slot_real : slot_integer});
    }
    Known& field = fields_[slots_[i]];
    if (field.is_guessed ? !value.number : value.type >= Type::text) {
      field.is_guessed = false;
      list[field.position].kind = slot_text;
    }
  }
}

bool LearnedFormat::pack(std::span<const Value> values, ByteBuffer& payload) const {
  payload.clear();
  const std::size_t slots = values.empty() ? 0 : fields_.size();
  payload.append_plain(offset_of(slots));
  std::uninitialized_fill_n(reinterpret_cast<Slot*>(payload.extend(slots * sizeof(Slot))), slots,
                            Slot());
  TextArea texts(payload);
  bool is_whole = true;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Value& value = values[i];
    if (slots_[i] == max_fields) {
      is_whole = false;
      continue;
    }
    const bool has_text = value.type == Type::text || value.type == Type::guessed;
    const std::uint32_t location = has_text ? texts.add(value.text) : Slot::no_text;
    is_whole &= !has_text || location != Slot::no_text;
    Slot& slot = *reinterpret_cast<Slot*>(payload.data() + offset_of(slots_[i]));
    if (!slot.has_number && slot.location == Slot::no_text) {
      // Two traces of a session may give one name to a double and to an integer.
      const bool is_alike = (value.type == Type::real) == fields_[slots_[i]].is_real;
      slot = {value.number.value_or(0), location, value.number && is_alike};
    }
  }
  return is_whole;
}

}  // namespace dtq::kernel
