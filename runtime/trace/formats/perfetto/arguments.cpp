#include "runtime/trace/formats/perfetto/arguments.h"

#include <fmt/format.h>

#include <bit>
#include <utility>
#include <vector>

#include "runtime/base/input/cursor.h"
#include "runtime/trace/formats/perfetto/message.h"
#include "runtime/trace/formats/records/value.h"

namespace dtq::perfetto {
namespace {

std::string real_text(const ProtoField& field) {
  return fmt::to_string(std::bit_cast<double>(field.number));
}

std::string truth_text(const ProtoField& field) {
  return field.number != 0 ? "true" : "false";
}

}  // namespace

Arguments::Target Arguments::wanted(Target field) const {
  return field && table_->is_wanted(*field) ? field : std::nullopt;
}

Arguments::Target Arguments::member(Target parent, std::string_view key) {
  if (!parent) {
    return std::nullopt;
  }
  key_.assign(bytes_of(*parent)).append(key);
  if (const auto found = members_.find(key_); found != members_.end()) {
    return wanted(found->second);
  }
  const Target field = table_->add_member(parent, key, records::path_of_key(key));
  if (field) {
    members_.emplace(key_, *field);
  }
  return wanted(field);
}

Arguments::Target Arguments::element(Target parent, std::size_t index) {
  return wanted(table_->add(fmt::format("{}[{}]", table_->path(*parent), index),
                            index >= records::FieldTable::max_elements));
}

void Arguments::set_text(Target field, std::string_view text) {
  if (field) {
    table_->set(*field, {records::Value::Kind::quoted, text});
  }
}

void Arguments::set_number(Target field, std::string number) {
  if (field) {
    table_->set(*field, {records::Value::Kind::bare, numbers_.emplace_back(std::move(number))});
  }
}

bool Arguments::has_room(std::size_t depth) {
  if (depth >= records::FieldTable::max_depth) {
    table_->note_omission();
  }
  return depth < records::FieldTable::max_depth;
}

void Arguments::add_named(Target parent, std::string_view annotation, std::size_t depth) {
  enum : std::uint8_t { name_iid = 1, name = 10 };
  std::string_view key;
  visit_fields(annotation, [&](const ProtoField& field) {
    if (field.tag == name_iid) {
      key = state_->find(Table::annotation_names, field.number).value_or("");
    } else if (field.tag == name) {
      key = field.bytes;
    }
  });
  add_annotation(member(parent, key), annotation, depth);
}

void Arguments::add_annotation(Target field, std::string_view annotation, std::size_t depth) {
  enum : std::uint8_t {
    bool_value = 2,
    uint_value = 3,
    int_value = 4,
    double_value = 5,
    string_value = 6,
    pointer_value = 7,
    nested_value = 8,
    legacy_json_value = 9,
    dict_entries = 11,
    array_values = 12,
    string_value_iid = 17,
  };
  std::size_t index = 0;
  visit_fields(field && has_room(depth) ? annotation : "", [&](const ProtoField& value) {
    switch (value.tag) {
      case bool_value:
        return set_number(field, truth_text(value));
      case uint_value:
      case pointer_value:
        return set_number(field, fmt::to_string(value.number));
      case int_value:
        return set_number(field, fmt::to_string(int64_of(value)));
      case double_value:
        return set_number(field, real_text(value));
      case string_value:
      case legacy_json_value:
        return set_text(field, value.bytes);
      case string_value_iid: {
        const auto text = state_->find(Table::annotation_strings, value.number);
        return set_text(text ? field : std::nullopt, text.value_or(""));
      }
      case nested_value:
        return add_nested_value(field, value.bytes, depth);
      case dict_entries:
        return add_named(field, value.bytes, depth + 1);
      case array_values:
        return add_annotation(element(field, index++), value.bytes, depth + 1);
      default:
        return;
    }
  });
}

// The older form of dictionaries and arrays.
void Arguments::add_nested_value(Target field, std::string_view value, std::size_t depth) {
  enum : std::uint8_t {
    dict_keys = 2,
    dict_values = 3,
    array_values = 4,
    int_value = 5,
    double_value = 6,
    bool_value = 7,
    string_value = 8,
  };
  if (!field || !has_room(depth)) {
    return;
  }
  std::vector<std::string_view> keys;
  Message(value).for_each(dict_keys, [&](const ProtoField& key) { keys.push_back(key.bytes); });
  std::size_t index = 0;
  visit_fields(value, [&](const ProtoField& part) {
    if (part.tag == dict_values && index < keys.size()) {
      add_nested_value(member(field, keys[index++]), part.bytes, depth + 1);
    } else if (part.tag == array_values) {
      add_nested_value(element(field, index++), part.bytes, depth + 1);
    } else if (part.tag == int_value) {
      set_number(field, fmt::to_string(int64_of(part)));
    } else if (part.tag == double_value || part.tag == bool_value) {
      set_number(field, part.tag == bool_value ? truth_text(part) : real_text(part));
    } else if (part.tag == string_value) {
      set_text(field, part.bytes);
    }
  });
}

void Arguments::add_location(Target field, std::string_view location) {
  enum : std::uint8_t { file_name = 2, function_name = 3, line_number = 4 };
  visit_fields(field ? location : "", [&](const ProtoField& part) {
    if (part.tag == file_name || part.tag == function_name) {
      set_text(member(field, part.tag == file_name ? "file_name" : "function_name"), part.bytes);
    } else if (part.tag == line_number) {
      set_number(member(field, "line_number"), fmt::to_string(part.number));
    }
  });
}

void Arguments::read(std::string_view event, const SequenceState& state) {
  enum : std::uint8_t {
    debug_annotations = 4,
    task_execution = 5,
    log_message = 21,
    source_location = 33,
    source_location_iid = 34,
  };
  enum : std::uint8_t { posted_from_iid = 1, body_iid = 2 };
  table_->begin_record();
  if (!numbers_.empty()) {  // even an empty deque takes time to clear
    numbers_.clear();
  }
  state_ = &state;
  const auto location = [&](std::uint64_t id) {
    return state.find(Table::source_locations, id).value_or("");
  };
  visit_fields(wanted(root_) ? event : "", [&](const ProtoField& field) {
    if (field.tag == debug_annotations) {
      add_named(root_, field.bytes, 1);
    } else if (field.tag == source_location || field.tag == source_location_iid) {
      add_location(member(root_, "source"),
                   field.has_bytes() ? field.bytes : location(field.number));
    } else if (field.tag == task_execution) {
      add_location(member(member(root_, "task"), "posted_from"),
                   location(Message(field.bytes)[posted_from_iid].number));
    } else if (field.tag == log_message) {
      const auto body = state.find(Table::log_messages, Message(field.bytes)[body_iid].number);
      set_text(body ? member(root_, "message") : std::nullopt, body.value_or(""));
    }
  });
}

void Arguments::add_value(std::string number) {
  set_number(member(root_, "value"), std::move(number));
}

}  // namespace dtq::perfetto
