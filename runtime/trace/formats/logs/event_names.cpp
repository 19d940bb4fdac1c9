#include "runtime/trace/formats/logs/event_names.h"

#include <string>
#include <utility>

#include "runtime/abi/capture_plan.h"

namespace dtq::logs {

bool EventNames::mark_if_named(const Type& type, const ProbeName& pattern) {
  const bool is_named = Enabling{pattern}.matches({contents_->types[type.number].name});
  if (is_named) {
    schema_->mark_named(type.kind);
  }
  return is_named;
}

bool EventNames::watch(const ProbeName& pattern) {
  patterns_.push_back(pattern);
  has_match_ = false;
  for (const auto& [name, type] : types_) {
    has_match_ |= mark_if_named(type, pattern);
  }
  return has_match_;
}

EventNames::Type EventNames::operator[](std::string_view name) {
  name = name.empty() ? nameless_ : name;
  const auto found = types_.find(name);
  return found == types_.end() ? add(name) : found->second;
}

EventNames::Type EventNames::add(std::string_view name) {
  if (name.size() > max_length || (types_.size() >= max_names && name != nameless_)) {
    lessons_ += std::exchange(has_overflowed_, true) ? 0 : 1;
    return (*this)[{}];
  }
  ++lessons_;
  if (contents_ == nullptr) {
    return {};
  }
  const Type type =
      schema_->add_type(*contents_, EventType::Role::record, {"event", "", "", std::string(name)});
  types_.emplace(contents_->types.back().name.name, type);
  for (const ProbeName& pattern : patterns_) {
    const bool is_named = mark_if_named(type, pattern);
    has_match_ |= is_named && &pattern == &patterns_.back();
  }
  return type;
}

}  // namespace dtq::logs
