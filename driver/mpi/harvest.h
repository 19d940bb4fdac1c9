#pragma once

#include <memory>
#include <string>
#include <vector>

#include "driver/mpi/ranks.h"
#include "driver/parts/gather.h"

namespace dtq::mpi {

// What a run of neighbouring ranks has made of its inputs.
struct Harvest {
  std::vector<parts::Transcript> transcripts;
  std::unique_ptr<parts::PartialState> state = std::make_unique<parts::PartialState>();
  // Set if the whole run is in vain.
  std::optional<std::pair<Severity, std::string>> failure;
};

// Each rank gets a stretch of the inputs, with about the same number of bytes.
std::vector<std::vector<std::string>> deal(const std::vector<std::string>& inputs, int ranks);

Harvest work_on(const parts::GatherRequest& request, const std::vector<std::string>& inputs);

// Every rank calls it. They merge in a tree that keeps their order, and rank 0 is left with all.
void reduce(const Ranks& ranks, Harvest& own);

}  // namespace dtq::mpi
