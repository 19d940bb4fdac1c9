#include "runtime/engine/hand.h"

#include <algorithm>
#include <string_view>

#include "runtime/engine/aggregations/aggregation.h"

namespace dtq {

// Of the globals it reads only integers, which mean the same in any machine.
Hand::Hand(Machine& chief, const Program& program, const Catalogue& catalogue)
    : aggregation_count(program.aggregations.size()),
      machine(program, catalogue, strings, output, [](Severity, std::string_view) {}) {
  machine.options() = chief.options();
  machine.set_wall_clock_offset(chief.frame().wall_clock_offset);
  std::copy_n(chief.frame().globals, program.global_area.words, machine.frame().globals);
}

std::size_t Hand::key_count() {
  std::size_t count = 0;
  for (std::size_t i = 0; i < aggregation_count; ++i) {
    count += machine.aggregation(i).table().size();
  }
  return count;
}

std::vector<Harvest> Hand::reap() {
  std::vector<Harvest> harvests;
  for (std::size_t i = 0; i < aggregation_count; ++i) {
    Aggregation& aggregation = machine.aggregation(i);
    harvests.emplace_back(aggregation, strings);
    aggregation.retain(std::vector<bool>(aggregation.table().size()));
  }
  machine.sweep();
  return harvests;
}

}  // namespace dtq
