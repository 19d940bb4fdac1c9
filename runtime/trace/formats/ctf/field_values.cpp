#include "runtime/trace/formats/ctf/field_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

namespace dtq::ctf {
namespace {

using Type = kernel::Value::Type;

// As for the arrays of a kernel tracepoint.
constexpr std::uint64_t max_elements = 64;

}  // namespace

void FieldValues::clear() {
  values_.clear();
  texts_.clear();
}

void FieldValues::add(const bt_field* structure, bool is_common) {
  is_common_ = is_common;
  if (structure != nullptr) {
    add_members(structure, "");
  }
}

void FieldValues::add_members(const bt_field* structure, std::string_view prefix) {
  const bt_field_class* layout = bt_->field_borrow_class_const(structure);
  for (std::uint64_t i = 0; i < bt_->field_class_structure_get_member_count(layout); ++i) {
    const std::string_view name = bt_->field_class_structure_member_get_name(
        bt_->field_class_structure_borrow_member_by_index_const(layout, i));
    add_field(bt_->field_structure_borrow_member_field_by_index_const(structure, i),
              prefix.empty() ? name : keep(fmt::format("{}.{}", prefix, name)));
  }
}

void FieldValues::add_elements(const bt_field* array, std::string_view name) {
  for (std::uint64_t i = 0; i < std::min(bt_->field_array_get_length(array), max_elements); ++i) {
    add_field(bt_->field_array_borrow_element_field_by_index_const(array, i),
              keep(fmt::format("{}[{}]", name, i)));
  }
}

void FieldValues::add_field(const bt_field* field, std::string_view name) {
  const bt_field_class_type type = bt_->field_get_class_type(field);
  const auto is = [&](bt_field_class_type other) {
    return bt_field_class_type_is(type, other) != 0;
  };
  const auto add_real = [&](double real) {
    values_.push_back({name, Type::real, word_of(real), {}, is_common_});
  };
  if (is(BT_FIELD_CLASS_TYPE_SIGNED_INTEGER)) {
    values_.push_back(
        {name, Type::integer, bt_->field_integer_signed_get_value(field), {}, is_common_});
  } else if (is(BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER)) {
    const bool is_wide =
        bt_->field_class_integer_get_field_value_range(bt_->field_borrow_class_const(field)) == 64;
    values_.push_back({name,
                       is_wide ? Type::unsigned_integer : Type::integer,
                       bt_->field_integer_unsigned_get_value(field),
                       {},
                       is_common_});
  } else if (is(BT_FIELD_CLASS_TYPE_STRING)) {
    values_.push_back({name, Type::text, {}, bt_->field_string_get_value(field), is_common_});
  } else if (is(BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL)) {
    add_real(bt_->field_real_single_precision_get_value(field));
  } else if (is(BT_FIELD_CLASS_TYPE_DOUBLE_PRECISION_REAL)) {
    add_real(bt_->field_real_double_precision_get_value(field));
  } else if (is(BT_FIELD_CLASS_TYPE_STRUCTURE)) {
    add_members(field, name);
  } else if (is(BT_FIELD_CLASS_TYPE_ARRAY)) {
    add_elements(field, name);
  } else if (is(BT_FIELD_CLASS_TYPE_VARIANT)) {
    const std::string_view option = bt_->field_class_variant_option_get_name(
        bt_->field_class_variant_borrow_option_by_index_const(
            bt_->field_borrow_class_const(field),
            bt_->field_variant_get_selected_option_index(field)));
    add_field(bt_->field_variant_borrow_selected_option_field_const(field),
              keep(fmt::format("{}.{}", name, option)));
  }
}

}  // namespace dtq::ctf
