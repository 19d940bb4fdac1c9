#include "driver/parts/gathered.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "driver/parts/stored.h"
#include "runtime/base/error.h"
#include "runtime/engine/machine.h"

namespace dtq::parts {
namespace {

using namespace recording;

// By their number in a file, with how many parameters each has at least.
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
    shape.text_keys.push_back(type.is_string() || type.is_composite());
  }
  return shape;
}

std::span<const Word> cells_of(const Aggregation& aggregation, std::size_t entry) {
  const Table* cells = aggregation.spec().aggregator.has_cells()
                           ? aggregation.cells(aggregation.table().value(entry))
                           : nullptr;
  return cells != nullptr ? cells->words() : std::span<const Word>();
}

// False if there was no room for all of it.
bool transfer(const Shape& shape, const Aggregation& from, const StringPool& from_strings,
              Aggregation& to, StringPool& to_strings) {
  const auto translate = [&](Word& id) { id = to_strings.intern(from_strings[id]); };
  std::vector<Word> key;
  std::vector<Word> cells;
  for (std::size_t entry = 0; entry < from.table().size(); ++entry) {
    key.assign(from.table().key(entry).begin(), from.table().key(entry).end());
    for (std::size_t i = 0; i < key.size(); ++i) {
      if (shape.text_keys[i]) {
        translate(key[i]);
      }
    }
    cells.assign(cells_of(from, entry).begin(), cells_of(from, entry).end());
    for (std::size_t i = 0; i < cells.size() && shape.aggregator.counts_strings(); i += 2) {
      translate(cells[i]);
    }
    if (!to.merge_entry(key, from.table().value(entry), cells)) {
      return false;
    }
  }
  return true;
}

void put_shape(std::string& out, const Shape& shape) {
  const auto is_it = [&](const auto& row) { return row.first == shape.aggregator.function(); };
  put_number(out, std::ranges::find_if(functions, is_it) - functions.begin());
  put(out, shape.aggregator.parameters(), shape.text_keys);
}

Shape take_shape(ByteReader& in) {
  const auto& [function, least_parameters] = functions[in.number_up_to(functions.size() - 1)];
  std::vector<Word> parameters;
  std::vector<bool> text_keys;
  take(in, parameters, text_keys);
  if (parameters.size() < least_parameters) {
    malformed("an aggregation lacks its parameters");
  }
  return {Aggregator(function, parameters), text_keys};
}

// Version 1 had one word for a sum or an extreme, two for a sum of squares, and a bucket less at
// each end of quantize().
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
      spec{name, std::vector<Type>(given.text_keys.size()), given.aggregator},
      aggregation(spec, budget) {}

void GatheredAggregations::require_shape(const std::string& name, const Shape& shape) const {
  const auto found = held_.find(name);
  if (found != held_.end() && found->second->shape != shape) {
    throw Error(fmt::format(
        "`{}` has {} than in the inputs before", name,
        found->second->shape.text_keys != shape.text_keys ? "other keys" : "another function"));
  }
}

GatheredAggregations::Held& GatheredAggregations::hold(const std::string& name,
                                                       const Shape& shape) {
  require_shape(name, shape);
  std::unique_ptr<Held>& held = held_[name];
  if (!held) {
    held = std::make_unique<Held>(name, shape, budget_);
  }
  return *held;
}

void GatheredAggregations::take_from(Machine& machine, const Program& program) {
  for (std::size_t id = 0; id < program.aggregations.size(); ++id) {
    // An empty one may be assigned only by dead code, and then has no true shape.
    if (const Aggregation& from = machine.aggregation(id); from.table().size() > 0) {
      Held& held = hold(from.spec().name, shape_of(from.spec()));
      transfer(held.shape, from, machine.strings(), held.aggregation, strings_);
    }
  }
}

void GatheredAggregations::merge(const GatheredAggregations& other) {
  for (const auto& [name, from] : other.held_) {
    require_shape(name, from->shape);
  }
  for (const auto& [name, from] : other.held_) {
    transfer(from->shape, from->aggregation, other.strings_, hold(name, from->shape).aggregation,
             strings_);
  }
}

void GatheredAggregations::give_to(Machine& machine, const Program& program) const {
  for (std::size_t id = 0; id < program.aggregations.size(); ++id) {
    Aggregation& to = machine.aggregation(id);
    require_shape(to.spec().name, shape_of(to.spec()));
    to.retain(std::vector<bool>(to.table().size()));
    const auto from = held_.find(to.spec().name);
    if (from != held_.end() && !transfer(from->second->shape, from->second->aggregation, strings_,
                                         to, machine.strings())) {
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
      for (std::size_t i = 0; i < shape.text_keys.size(); ++i) {
        put_word(table.key(entry)[i], shape.text_keys[i]);
      }
      for (const Word word : table.value(entry).subspan(shape.aggregator.has_cells() ? 1 : 0)) {
        put_signed(out, word);
      }
      const std::span<const Word> cells = cells_of(held->aggregation, entry);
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
    Held& held = hold(name, take_shape(in));
    const Aggregator& aggregator = held.shape.aggregator;
    std::vector<Word> key(held.shape.text_keys.size());
    std::vector<Word> words(aggregator.words());
    std::vector<Word> cells;
    for (std::size_t entries = in.count(); entries > 0; --entries) {
      std::transform(held.shape.text_keys.begin(), held.shape.text_keys.end(), key.begin(),
                     take_word);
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
