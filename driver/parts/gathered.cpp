#include "driver/parts/gathered.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "driver/parts/stored.h"
#include "runtime/base/error.h"
#include "runtime/engine/aggregations/percentile.h"
#include "runtime/engine/aggregations/promotion.h"
#include "runtime/engine/machine.h"

namespace dtq::parts {
namespace {

using namespace recording;

// By their number in a file, with how many parameters each has at least. Those for doubles are
// numbered on from there.
constexpr auto functions = std::to_array<std::pair<AggregatingFunction, std::size_t>>(
    {{AggregatingFunction::count, 0},
     {AggregatingFunction::sum, 0},
     {AggregatingFunction::min, 0},
     {AggregatingFunction::max, 0},
     {AggregatingFunction::avg, 0},
     {AggregatingFunction::stddev, 0},
     {AggregatingFunction::percentile, 1},
     {AggregatingFunction::distinct, 1},
     {AggregatingFunction::quantize, 0},
     {AggregatingFunction::lquantize, 2},
     {AggregatingFunction::llquantize, 4}});

Shape shape_of(const AggregationSpec& spec) {
  Shape shape = {spec.aggregator, {}};
  for (const Type type : spec.keys) {
    const KeyKind number = type.is_real() ? KeyKind::real : KeyKind::integer;
    shape.keys.push_back(type.is_string() || type.is_composite() ? KeyKind::text : number);
  }
  return shape;
}

// An aggregation, with what gives its words a meaning.
template <typename Aggregation, typename Pool>
struct Side {
  const Shape& shape;
  Aggregation& aggregation;
  Pool& strings;
};

// False if there was no room for all of it.
bool transfer(Side<const Aggregation, const StringPool> from, Side<Aggregation, StringPool> to) {
  const auto translate = [&](Word& id) { id = to.strings.intern(from.strings[id]); };
  const Table& table = from.aggregation.table();
  std::vector<Word> key;
  KeyContent content;
  for (std::size_t entry = 0; entry < table.size(); ++entry) {
    key.assign(table.key(entry).begin(), table.key(entry).end());
    for (std::size_t i = 0; i < key.size(); ++i) {
      if (from.shape.keys[i] == KeyKind::text) {
        translate(key[i]);
      } else if (from.shape.keys[i] != to.shape.keys[i]) {
        key[i] = word_of(static_cast<double>(key[i]));
      }
    }
    const std::span<const Word> cells = from.aggregation.cells(table.value(entry));
    content.words.assign(table.value(entry).begin(), table.value(entry).end());
    content.cells.assign(cells.begin(), cells.end());
    for (std::size_t i = 0; i < cells.size() && from.shape.aggregator.counts_strings(); i += 2) {
      translate(content.cells[i]);
    }
    if (from.shape.aggregator.is_real() != to.shape.aggregator.is_real()) {
      make_real(content, from.aggregation, to.shape.aggregator);
    }
    if (!to.aggregation.merge_entry(key, content.words, content.cells)) {
      return false;
    }
  }
  return true;
}

void put_shape(std::string& out, const Shape& shape) {
  const auto is_it = [&](const auto& row) { return row.first == shape.aggregator.function(); };
  const std::size_t number = std::ranges::find_if(functions, is_it) - functions.begin();
  put_number(out, number + (shape.aggregator.is_real() ? functions.size() : 0));
  put(out, shape.aggregator.parameters(), shape.keys);
}

Shape take_shape(ByteReader& in) {
  const std::size_t number = in.number_up_to((2 * functions.size()) - 1);
  const auto& [function, least_parameters] = functions[number % functions.size()];
  std::vector<Word> parameters;
  std::vector<KeyKind> keys;
  take(in, parameters, keys);
  if (parameters.size() < least_parameters) {
    malformed("an aggregation lacks its parameters");
  }
  return {Aggregator(function, parameters, number >= functions.size()), keys};
}

// Version 1 had one word for a sum or an extreme, two for a sum of squares, a bucket less at each
// end of quantize(), and no exact percentiles.
void take_words_of_version_1(ByteReader& in, const Aggregator& aggregator, std::span<Word> words) {
  const auto take = [&](std::size_t first, std::size_t count) {
    std::ranges::generate(words.subspan(first, count), [&] { return in.signed_number(); });
  };
  const auto take_wide = [&](std::size_t first) {
    take(first, 1);
    words[first + 1] = words[first] < 0 ? -1 : 0;
  };
  switch (aggregator.function()) {
    case AggregatingFunction::sum:
    case AggregatingFunction::min:
    case AggregatingFunction::max:
      return take_wide(0);
    case AggregatingFunction::avg:
    case AggregatingFunction::stddev:
      take(0, 1);
      take_wide(1);
      return take(3, aggregator.function() == AggregatingFunction::stddev ? 2 : 0);
    case AggregatingFunction::percentile:
      words[Percentile::coarse_word] = 1;
      take(1, 1);
      take_wide(2);
      return take_wide(4);
    case AggregatingFunction::distinct:
      return;
    case AggregatingFunction::quantize:
      return take(1, words.size() - 2);
    default:
      return take(0, words.size());
  }
}

}  // namespace

GatheredAggregations::Held::Held(const std::string& name, const Shape& given, MemoryBudget& budget)
    : shape(given),
      spec{name, std::vector<Type>(given.keys.size()), given.aggregator},
      aggregation(spec, budget) {}

Shape GatheredAggregations::common_shape(const std::string& name, const Shape& shape) const {
  const auto found = held_.find(name);
  if (found == held_.end()) {
    return shape;
  }
  Shape common = found->second->shape;
  const auto refuse = [&](std::string_view difference) {
    throw Error(fmt::format("`{}` has {} than in the inputs before", name, difference));
  };
  const auto is_text = [](KeyKind kind) { return kind == KeyKind::text; };
  if (!std::ranges::equal(common.keys, shape.keys, {}, is_text, is_text)) {
    refuse("other keys");
  }
  std::ranges::transform(common.keys, shape.keys, common.keys.begin(), std::ranges::max);
  const bool is_real = common.aggregator.is_real() || shape.aggregator.is_real();
  common.aggregator = is_real ? common.aggregator.as_real() : common.aggregator;
  if (common.aggregator != (is_real ? shape.aggregator.as_real() : shape.aggregator)) {
    refuse("another function");
  }
  return common;
}

GatheredAggregations::Held& GatheredAggregations::hold(const std::string& name,
                                                       const Shape& shape) {
  const Shape common = common_shape(name, shape);
  std::unique_ptr<Held>& held = held_[name];
  if (!held || held->shape != common) {
    const auto old = std::exchange(held, std::make_unique<Held>(name, common, budget_));
    if (old) {
      transfer({old->shape, old->aggregation, strings_}, {common, held->aggregation, strings_});
    }
  }
  return *held;
}

void GatheredAggregations::take_from(Machine& machine, const Program& program) {
  for (std::size_t id = 0; id < program.aggregations.size(); ++id) {
    // An empty one may be assigned only by dead code, and then has no true shape.
    if (const Aggregation& from = machine.aggregation(id); from.table().size() > 0) {
      const Shape shape = shape_of(from.spec());
      Held& held = hold(from.spec().name, shape);
      transfer({shape, from, machine.strings()}, {held.shape, held.aggregation, strings_});
    }
  }
}

void GatheredAggregations::merge(const GatheredAggregations& other) {
  for (const auto& [name, from] : other.held_) {
    common_shape(name, from->shape);
  }
  for (const auto& [name, from] : other.held_) {
    Held& held = hold(name, from->shape);
    transfer({from->shape, from->aggregation, other.strings_},
             {held.shape, held.aggregation, strings_});
  }
}

void GatheredAggregations::give_to(Machine& machine, const Program& program) const {
  for (std::size_t id = 0; id < program.aggregations.size(); ++id) {
    Aggregation& to = machine.aggregation(id);
    const Shape shape = shape_of(to.spec());
    if (common_shape(to.spec().name, shape) != shape) {
      throw Error(fmt::format("`{}` has doubles in some inputs, but not in END", to.spec().name));
    }
    to.retain(std::vector<bool>(to.table().size()));
    const auto from = held_.find(to.spec().name);
    if (from != held_.end() && !transfer({from->second->shape, from->second->aggregation, strings_},
                                         {shape, to, machine.strings()})) {
      throw Error(fmt::format("the merged `{}` does not fit in memory; raise -x statesize from {}",
                              to.spec().name, program.options.state_size));
    }
  }
}

void GatheredAggregations::encode(std::string& out) const {
  const auto put_word = [&](Word word, bool is_text) {
    is_text ? put_string(out, strings_[word]) : put_signed(out, word);
  };
  put_number(out, held_.size());
  for (const auto& [name, held] : held_) {
    const Shape& shape = held->shape;
    const Table& table = held->aggregation.table();
    put_string(out, name);
    put_shape(out, shape);
    put_number(out, table.size());
    for (std::size_t entry = 0; entry < table.size(); ++entry) {
      for (std::size_t i = 0; i < shape.keys.size(); ++i) {
        put_word(table.key(entry)[i], shape.keys[i] == KeyKind::text);
      }
      for (const Word word : table.value(entry).subspan(shape.aggregator.has_cells() ? 1 : 0)) {
        put_signed(out, word);
      }
      const std::span<const Word> cells = held->aggregation.cells(table.value(entry));
      put_number(out, cells.size() / 2);
      for (std::size_t i = 0; i < cells.size(); ++i) {
        put_word(cells[i], i % 2 == 0 && shape.aggregator.counts_strings());
      }
    }
  }
}

void GatheredAggregations::decode(ByteReader& in, std::uint32_t version) {
  const auto take_word = [&](bool is_text) -> Word {
    return is_text ? strings_.intern(in.string()) : in.signed_number();
  };
  for (std::size_t aggregations = in.count(); aggregations > 0; --aggregations) {
    const std::string name(in.string());
    if (held_.contains(name)) {
      malformed("an aggregation comes twice");
    }
    Held& held = hold(name, take_shape(in));
    const Aggregator& aggregator = held.shape.aggregator;
    if (aggregator.is_real() && version == 1) {
      malformed("an aggregation has an impossible function");
    }
    std::vector<Word> key(held.shape.keys.size());
    std::vector<Word> words(aggregator.words());
    std::vector<Word> cells;
    for (std::size_t entries = in.count(); entries > 0; --entries) {
      std::ranges::transform(held.shape.keys, key.begin(),
                             [&](KeyKind kind) { return take_word(kind == KeyKind::text); });
      if (version == 1) {
        take_words_of_version_1(in, aggregator, words);
      } else {
        std::generate(words.begin() + (aggregator.has_cells() ? 1 : 0), words.end(),
                      [&] { return in.signed_number(); });
      }
      cells.resize(2 * in.count());
      for (std::size_t i = 0; i < cells.size(); ++i) {
        cells[i] = take_word(i % 2 == 0 && aggregator.counts_strings());
      }
      const bool is_counted = aggregator.function() == AggregatingFunction::avg ||
                              aggregator.function() == AggregatingFunction::stddev;
      if ((!cells.empty() && !aggregator.has_cells()) || (is_counted && words[0] < 0)) {
        malformed("an aggregation has an impossible value");
      }
      held.aggregation.merge_entry(key, words, cells);
    }
  }
}

}  // namespace dtq::parts
