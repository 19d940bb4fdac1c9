#include "runtime/trace/live/bpf/recipe_book.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "runtime/base/error.h"
#include "runtime/trace/arch/host.h"

namespace dtq::live::bpf {
namespace {

static_assert(saved_slots == SavedValue::slots);
static_assert(most_kernel_loads == std::tuple_size_v<decltype(Place::kernel_loads)>);

Place place_of(int index, std::uint8_t size = sizeof(Word)) {
  return {static_cast<std::uint16_t>(index * sizeof(Word)), size};
}

Operand operand_of(const EventValue& value, std::span<const Place> arguments) {
  Operand operand = {};
  if (value.base == EventValue::Base::saved) {
    operand.base = saved_base;
    operand.place = static_cast<__u16>(value.index);
  } else if (value.base == EventValue::Base::argument) {
    operand.base = event_base;
    operand.place = arguments[value.index].offset;
    operand.size = arguments[value.index].size;
    operand.scale = arguments[value.index].scale;
    operand.index_place = arguments[value.index].index_offset;
    operand.kernel_load_count = arguments[value.index].kernel_load_count;
    std::ranges::copy(arguments[value.index].kernel_loads, operand.kernel_loads);
  }
  if (value.loads.size() > most_loads) {
    throw Error(fmt::format("live, an address can lie behind at most {} pointers", +most_loads));
  }
  operand.offset = value.offset;
  operand.load_count = static_cast<__u8>(value.loads.size());
  std::ranges::copy(value.loads, operand.loads);
  return operand;
}

std::vector<Step> steps_of(const Capture& capture, std::span<const Place> arguments) {
  std::vector<Step> steps;
  steps.reserve(capture.saves.size() + capture.reads.size() + capture.kernel_reads.size());
  const auto add_read = [&](StepKind kind, std::size_t slot, const MemoryRead& read) {
    steps.push_back({static_cast<__u16>(kind), static_cast<__u16>(slot), read.unit, read.most,
                     operand_of(read.address, arguments), operand_of(read.size, arguments)});
  };
  for (const SavedValue& save : capture.saves) {
    steps.push_back(
        {save_step, static_cast<__u16>(save.slot), 0, 0, operand_of(save.value, arguments), {}});
  }
  for (const MemoryRead& read : capture.reads) {
    add_read(read.is_string ? read_string_step : read_step, 0, read);
  }
  for (std::size_t i = 0; i < capture.kernel_reads.size(); ++i) {
    const MemoryRead& read = capture.kernel_reads[i];
    add_read(read.is_string ? kernel_string_step : kernel_step, i, read);
  }
  return steps;
}

}  // namespace

std::uint16_t RecipeBook::add_entry(const Wish& wish, bool is_narrow) {
  std::array<Place, std::size(host::call_registers)> places;
  for (std::size_t i = 0; i < places.size(); ++i) {
    places[i] =
        is_narrow ? place_of(host::narrow_call_registers[i], 4) : place_of(host::call_registers[i]);
  }
  return add(wish, places);
}

std::uint16_t RecipeBook::add_return(const Wish& wish) {
  return add(wish, std::array{place_of(host::register_result)});
}

std::uint16_t RecipeBook::add(const TracepointRequest& tracepoint) {
  std::vector<Place> places;
  places.reserve(tracepoint.format->fields.size());
  for (const PayloadField& field : tracepoint.format->fields) {
    places.push_back(
        {static_cast<std::uint16_t>(field.offset), static_cast<std::uint8_t>(field.size)});
  }
  return add(tracepoint.capture, places);
}

std::uint16_t RecipeBook::add(const Wish& wish, std::span<const Place> arguments) {
  if (!wish) {
    return no_recipe;
  }
  const std::vector<Step> steps = steps_of(*wish, arguments);
  const auto is_same = [&](const Recipe& recipe) {
    static_assert(std::has_unique_object_representations_v<Step>);
    return recipe.steps == steps.size() && (recipe.kernel_stack != 0) == wish->kernel_stack &&
           (recipe.user_stack != 0) == wish->user_stack &&
           (steps.empty() || std::memcmp(&steps_[recipe.first_step], steps.data(),
                                         steps.size() * sizeof(Step)) == 0);
  };
  const std::size_t number =
      std::find_if(recipes_.begin() + plain_recipe, recipes_.end(), is_same) - recipes_.begin();
  if (number < recipes_.size()) {
    return static_cast<std::uint16_t>(number);
  }
  if (steps.size() > most_steps_in_recipe || steps_.size() + steps.size() > most_steps ||
      number == most_recipes) {
    throw Error(
        fmt::format("the script copies memory in too many ways: at most {} for a probe, "
                    "and {} in all",
                    +most_steps_in_recipe, +most_steps));
  }
  recipes_.push_back({static_cast<__u16>(steps_.size()), static_cast<__u16>(steps.size()),
                      wish->kernel_stack, wish->user_stack});
  steps_.insert(steps_.end(), steps.begin(), steps.end());
  return static_cast<std::uint16_t>(number);
}

bool RecipeBook::has_stacks() const {
  return std::ranges::any_of(recipes_, [](const Recipe& recipe) {
    return recipe.kernel_stack != 0 || recipe.user_stack != 0;
  });
}

void RecipeBook::publish(Shared& shared) const {
  std::ranges::copy(steps_, shared.steps);
  std::ranges::copy(recipes_, shared.recipes);
}

}  // namespace dtq::live::bpf
