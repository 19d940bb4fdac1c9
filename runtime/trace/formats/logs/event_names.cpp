#include "runtime/trace/formats/logs/event_names.h"

#include "runtime/abi/capture_plan.h"

namespace dtq::logs {

bool EventNames::mark_if_named(const Event& event, const ProbeName& pattern) {
  const bool is_named = Enabling{pattern}.matches((*catalogue_)[event.probe]);
  if (is_named) {
    schema_->mark_named(event.kind);
  }
  return is_named;
}

bool EventNames::watch(const ProbeName& pattern) {
  patterns_.push_back(pattern);
  has_match_ = false;
  for (const auto& [name, event] : events_) {
    has_match_ |= mark_if_named(event, pattern);
  }
  return has_match_;
}

EventNames::Event EventNames::find(std::string_view name, Recent& recent) {
  const auto found = events_.find(name);
  if (found == events_.end()) {
    return add(name);
  }
  recent = {found->first, found->second};
  return recent.event;
}

EventNames::Event EventNames::add(std::string_view name) {
  if (name.size() > max_length || (events_.size() >= max_names && name != nameless)) {
    has_overflowed_ = true;
    return (*this)[{}];
  }
  const records::Schema::Kind kind =
      is_closed_ ? records::Schema::shared_kind : schema_->add_kind();
  const Event event = {catalogue_->add({.name = {"event", "", "", std::string(name)},
                                        .signature = schema_->signature(kind)}),
                       kind};
  events_.emplace((*catalogue_)[event.probe].name.name, event);
  for (const ProbeName& pattern : patterns_) {
    const bool is_named = mark_if_named(event, pattern);
    has_match_ |= is_named && &pattern == &patterns_.back();
  }
  return event;
}

}  // namespace dtq::logs
