#include "runtime/trace/providers/marker_spans.h"

#include <optional>
#include <utility>

#include "runtime/base/input/scanning.h"
#include "runtime/base/look_up.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/span_marker.h"
#include "runtime/trace/model/span_step.h"

namespace dtq {
namespace {

constexpr const char* value_field = "args->value";

}  // namespace

void MarkerSpans::offer(std::string_view text) {
  using Role = EventType::Role;
  constexpr auto roles = std::to_array<std::pair<char, Role>>(
      {{'B', Role::slice}, {'S', Role::async_span}, {'I', Role::instant}, {'C', Role::counter}});
  const std::optional<SpanMarker> marker = SpanMarker::parse(text);
  const std::optional<Role> role = marker ? look_up(roles, marker->letter) : std::nullopt;
  if (!role || probes_.contains(marker->key())) {
    return;
  }
  const Signature*& signature = signatures_[role == Role::counter ? 0 : 1];
  if (signature == nullptr) {
    Signature* made = rows_->source().catalogue.add_signature(span_signature());
    made->fields.insert(made->fields.end(), role == Role::counter ? 1 : 0, {value_field});
    signature = made;
  }
  probes_[marker->key()] =
      provider_->offer({.role = *role,
                        .name = {"span", "atrace", std::string(marker->name), ""},
                        .signature = signature});
}

bool MarkerSpans::fire(ProbeId probe, SpanProvider::Span span, const Moment& moment) const {
  span.thread = rows_->source().strings[moment.thread.execname];
  return provider_->fire(probe, moment.time, moment.thread, span);
}

void MarkerSpans::begin(const SpanProvider::Probes& probes, std::string_view id,
                        std::vector<Open>& open, const Moment& moment) {
  open.push_back({probes.closing, moment.time, provider_->new_serial()});
  ++open_count_;
  fire(probes.opening, {.serial = open.back().serial, .id = id}, moment);
}

void MarkerSpans::end(std::string_view id, std::vector<Open>& open, const Moment& moment) {
  if (open.empty()) {
    has_stray_end_ = true;
    return;
  }
  const Open span = open.back();
  open.pop_back();
  --open_count_;
  fire(span.end_probe, {moment.time - span.start, span.serial, id}, moment);
}

void MarkerSpans::fire(std::string_view text, const Moment& moment) {
  const std::optional<SpanMarker> marker = SpanMarker::parse(text);
  if (!marker) {
    return;
  }
  if (marker->letter == 'E') {
    end("", slices_[moment.thread.tid], moment);
    return;
  }
  if (marker->letter == 'F') {
    const auto spans = async_spans_.try_emplace(marker->pair).first;
    end(marker->extra, spans->second, moment);
    if (spans->second.empty()) {
      async_spans_.erase(spans);
    }
    return;
  }
  const SpanProvider::Probes& probes = probes_.at(marker->key());
  if (marker->letter == 'B') {
    begin(probes, "", slices_[moment.thread.tid], moment);
  } else if (marker->letter == 'S') {
    begin(probes, marker->extra, async_spans_[marker->pair], moment);
  } else if (fire(probes.opening, {.serial = provider_->new_serial()}, moment)) {
    rows_->set(rows_->column(value_field), parse_word(marker->extra));
  }
}

}  // namespace dtq
