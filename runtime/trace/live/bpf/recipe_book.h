// Puts Captures in the form that the BPF programs follow.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/trace/live/bpf/layout.h"
#include "runtime/trace/live/request.h"

namespace dtq::live::bpf {

class RecipeBook {
 public:
  // Gives the recipe's number. Throws Error if the programs have no room for it.
  std::uint16_t add(const Wish& wish, std::span<const Place> arguments = {});

  // For a system call's entry and its return, and for a tracepoint.
  std::uint16_t add_entry(const Wish& wish, bool is_narrow);
  std::uint16_t add_return(const Wish& wish);
  std::uint16_t add(const TracepointRequest& tracepoint);

  bool has_steps() const { return !steps_.empty(); }
  bool has_stacks() const;
  // Recipes only ever get added, so this is safe while the programs run.
  void publish(Shared& shared) const;

 private:
  std::vector<Recipe> recipes_ = std::vector<Recipe>(plain_recipe + 1);
  std::vector<Step> steps_;
};

}  // namespace dtq::live::bpf
