// Aggregations apart from any program, so that they can be merged, stored and sent.
#pragma once

#include <cstddef>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "runtime/abi/string_pool.h"
#include "runtime/engine/aggregations/aggregation.h"
#include "runtime/trace/formats/recording/bytes.h"

namespace dtq {

class Machine;

namespace parts {

enum class KeyKind : std::uint8_t { integer, text, real };

// What two aggregations must share to be merged. But a field may have fractions in one input and
// none in the next, so integers go with doubles.
struct Shape {
  Aggregator aggregator;
  std::vector<KeyKind> keys;

  bool operator==(const Shape&) const = default;
};

// Each of these throws Error, and changes nothing, if an aggregation has another shape on each
// side.
class GatheredAggregations {
 public:
  void take_from(Machine& machine, const Program& program);
  void merge(const GatheredAggregations& other);
  // Replaces the machine's. Those that the program does not name are left out.
  void give_to(Machine& machine, const Program& program) const;

  void encode(std::string& out) const;
  // Throws Malformed.
  void decode(recording::ByteReader& in, std::uint32_t version);

 private:
  struct Held {
    Held(const std::string& name, const Shape& given, MemoryBudget& budget);

    Shape shape;
    // Its keys have no types.
    AggregationSpec spec;
    Aggregation aggregation;
  };

  Held& hold(const std::string& name, const Shape& shape);
  // The one that holds both those samples and the ones so far.
  Shape common_shape(const std::string& name, const Shape& shape) const;

  // `statesize` has its say when a machine takes them.
  MemoryBudget budget_ = {std::numeric_limits<std::size_t>::max()};
  StringPool strings_;
  std::map<std::string, std::unique_ptr<Held>> held_;
};

}  // namespace parts
}  // namespace dtq
