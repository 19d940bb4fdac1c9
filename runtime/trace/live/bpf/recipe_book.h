// Puts Captures in the form that the BPF programs follow.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/trace/live/bpf/layout.h"
#include "runtime/trace/live/request.h"

namespace dtq::live::bpf {

std::vector<Place> call_argument_places(bool is_narrow);
std::vector<Place> call_result_places();
std::vector<Place> field_places(const TracepointFormat& format);

class RecipeBook {
 public:
  // Gives the recipe's number. Throws Error if the programs have no room for it.
  std::uint16_t add(const Wish& wish, std::span<const Place> arguments = {});

  bool has_steps() const { return !steps_.empty(); }
  bool has_stacks() const;
  // Recipes only ever get added, so this is safe while the programs run.
  void publish(Shared& shared) const;

 private:
  std::vector<Recipe> recipes_ = std::vector<Recipe>(plain_recipe + 1);
  std::vector<Step> steps_;
};

}  // namespace dtq::live::bpf
