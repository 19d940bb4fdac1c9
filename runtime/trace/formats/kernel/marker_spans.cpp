#include "runtime/trace/formats/kernel/marker_spans.h"

#include <fmt/core.h>

#include "runtime/trace/formats/kernel/scanning.h"

namespace dtq::kernel {
namespace {

using Step = SpanProvider::Event;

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

void MarkerNames::note(std::string_view text) {
  const std::optional<Marker> marker = parse_marker(text);
  if (!marker || marker->letter == 'E' || marker->letter == 'F') {
    return;
  }
  const auto [name, is_new] = names_.insert(marker->key());
  if (is_new) {
    in_order_.push_back(&*name);
  }
}

MarkerSpans::MarkerSpans(Catalogue& catalogue, const StringPool& strings)
    : catalogue_(&catalogue),
      strings_(&strings),
      signature_(catalogue.add_signature(SpanProvider::signature())) {
  Signature counter = *signature_;
  counter.fields.push_back({value_field});
  counter_signature_ = catalogue.add_signature(std::move(counter));
}

void MarkerSpans::offer(const MarkerNames& names) {
  for (std::size_t i = probes_.size(); i < names.all().size(); ++i) {
    const std::string& key = *names.all()[i];
    const auto add = [&](Step step) {
      return SpanProvider::offer(*catalogue_, "atrace", key.substr(1), step,
                                 step == Step::counter ? counter_signature_ : signature_);
    };
    if (key[0] == 'B') {
      probes_[key] = {add(Step::entry), add(Step::leave)};
    } else if (key[0] == 'S') {
      probes_[key] = {add(Step::begin), add(Step::end)};
    } else {
      probes_[key] = {add(key[0] == 'C' ? Step::counter : Step::instant), 0};
    }
  }
}

void MarkerSpans::start(ProbeFilter& filter) {
  provider_.emplace(filter);
  value_ = filter.plan().integer_column(value_field);
}

bool MarkerSpans::fire(ProbeId probe, SpanProvider::Span span, const Moment& moment,
                       Batch& batch) const {
  span.thread = (*strings_)[moment.thread.execname];
  return provider_->fire(probe, moment.time, moment.thread, span, batch);
}

void MarkerSpans::begin(const Probes& probes, std::string_view id, std::vector<Open>& open,
                        const Moment& moment, Batch& batch) {
  open.push_back({probes.second, moment.time, ++serial_});
  ++open_count_;
  fire(probes.first, {.serial = serial_, .id = id}, moment, batch);
}

void MarkerSpans::end(std::string_view id, std::vector<Open>& open, const Moment& moment,
                      Batch& batch) {
  if (open.empty()) {
    has_stray_end_ = true;
    return;
  }
  const Open span = open.back();
  open.pop_back();
  --open_count_;
  fire(span.end_probe, {moment.time - span.start, span.serial, id}, moment, batch);
}

void MarkerSpans::fire(std::string_view text, const Moment& moment, Batch& batch) {
  const std::optional<Marker> marker = parse_marker(text);
  if (!marker) {
    return;
  }
  if (marker->letter == 'E') {
    end("", slices_[moment.thread.tid], moment, batch);
    return;
  }
  if (marker->letter == 'F') {
    const auto spans = async_spans_.try_emplace(marker->pair).first;
    end(marker->extra, spans->second, moment, batch);
    if (spans->second.empty()) {
      async_spans_.erase(spans);
    }
    return;
  }
  const Probes& probes = probes_.at(marker->key());
  if (marker->letter == 'B') {
    begin(probes, "", slices_[moment.thread.tid], moment, batch);
  } else if (marker->letter == 'S') {
    begin(probes, marker->extra, async_spans_[marker->pair], moment, batch);
  } else if (fire(probes.first, {.serial = ++serial_}, moment, batch)) {
    if (const std::optional<Word> value = parse_word(marker->extra)) {
      batch.set(value_, *value);
    }
  }
}

}  // namespace dtq::kernel
