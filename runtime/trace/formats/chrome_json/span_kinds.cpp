#include "runtime/trace/formats/chrome_json/span_kinds.h"

#include <utility>

namespace dtq::chrome {
namespace {

using Event = SpanProvider::Event;

std::pair<Event, Event> events_of(Phase phase) {
  switch (phase) {
    case Phase::async_begin:
    case Phase::async_end:
      return {Event::begin, Event::end};
    case Phase::instant:
      return {Event::instant, Event::instant};
    case Phase::counter:
      return {Event::counter, Event::counter};
    default:
      return {Event::entry, Event::leave};
  }
}

}  // namespace

const SpanKind& SpanKinds::find(const TraceEvent& event, Phase phase) {
  const auto [opening, closing] = events_of(phase);
  key_.assign(1, static_cast<char>(opening));
  key_.append(event.category()).append(1, '\0').append(event.name());
  const auto [entry, is_new] = kinds_.try_emplace(key_);
  SpanKind& kind = entry->second;
  if (is_new) {
    kind.fields = schema_->add_kind();
    const auto offer = [&](Event which) {
      return SpanProvider::offer(*catalogue_, std::string(event.category()),
                                 std::string(event.name()), which, schema_->signature(kind.fields));
    };
    kind.opening = offer(opening);
    kind.closing = offer(closing);
  }
  return kind;
}

void SpanKinds::mark_named(const ProbeName& pattern) {
  for (const auto& [key, kind] : kinds_) {
    if (pattern_matches(pattern, (*catalogue_)[kind.opening].name) ||
        pattern_matches(pattern, (*catalogue_)[kind.closing].name)) {
      schema_->mark_named(kind.fields);
    }
  }
}

}  // namespace dtq::chrome
