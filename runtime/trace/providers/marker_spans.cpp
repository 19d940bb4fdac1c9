#include "runtime/trace/providers/marker_spans.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <cstddef>
#include <optional>
#include <utility>

#include "runtime/base/input/scanning.h"
#include "runtime/base/look_up.h"
#include "runtime/trace/model/contents.h"
#include "runtime/trace/model/span_step.h"

namespace dtq {
namespace {

constexpr const char* value_field = "args->value";

struct Marker {
  char letter;
  std::string_view name = {};
  // An id or a value.
  std::string_view extra = {};

  // What both ends of an async span share.
  std::string pair = {};

  std::string key() const { return letter + std::string(name); }
};

std::optional<Marker> parse_marker(std::string_view text) {
  const std::string_view letter = take_until(text, "|");
  if (letter == "E") {
    return Marker{'E'};
  }
  const std::string_view pid = take_until(text, "|");
  if (letter.size() != 1 || !contains("BSFICGHN", letter) || !parse_word(pid)) {
    return std::nullopt;
  }
  if (letter == "B" || letter == "I") {
    return Marker{letter[0], text};
  }
  const std::string_view first = take_until(text, "|");
  if (letter == "N") {
    return Marker{'I', text};
  }
  if (letter == "G" || letter == "H") {
    // Android 13 repeats the name in an H.
    const std::size_t last_bar = text.rfind('|');
    const std::string_view id = text.substr(last_bar + 1);
    return Marker{letter == "G" ? 'S' : 'F', text.substr(0, last_bar), id,
                  fmt::format("G{}|{}|{}", pid, first, id)};
  }
  const std::string_view extra = take_until(text, "|");
  return Marker{letter[0], first, extra,
                letter == "C" ? "" : fmt::format("S{}|{}|{}", pid, first, extra)};
}

}  // namespace

void MarkerSpans::offer(std::string_view text) {
  using Role = EventType::Role;
  constexpr auto roles = std::to_array<std::pair<char, Role>>(
      {{'B', Role::slice}, {'S', Role::async_span}, {'I', Role::instant}, {'C', Role::counter}});
  const std::optional<Marker> marker = parse_marker(text);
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
  open.push_back({probes.closing, moment.time, ++serial_});
  ++open_count_;
  fire(probes.opening, {.serial = serial_, .id = id}, moment);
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
  const std::optional<Marker> marker = parse_marker(text);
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
  } else if (fire(probes.opening, {.serial = ++serial_}, moment)) {
    rows_->set(rows_->column(value_field), parse_word(marker->extra));
  }
}

}  // namespace dtq
