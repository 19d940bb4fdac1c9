#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "runtime/abi/batch.h"
#include "runtime/abi/catalogue.h"
#include "runtime/abi/crew.h"
#include "runtime/abi/program.h"
#include "runtime/engine/hand.h"
#include "runtime/engine/machine.h"

namespace dtq {

// Gives each thread a machine of its own, with its own strings and aggregations.
class MachineCrew final : public Crew {
 public:
  // The chief has fired BEGIN. The program's order is `any`. This must go before END fires.
  MachineCrew(Machine& chief, const Program& program);
  ~MachineCrew() override;

  void enlist(const Catalogue& catalogue, std::function<void()> stop) override;
  Handover handle(Part& part, std::size_t worker) override;

 private:
  struct Worker : Hand {
    Worker(Machine& chief, const Program& program, const Catalogue& catalogue)
        : Hand(chief, program, catalogue), batch(program.plan) {}

    Batch batch;
  };

  Machine& chief_;
  const Program& program_;
  const Catalogue* catalogue_ = nullptr;
  // By worker, each made when it is first needed.
  std::vector<std::unique_ptr<Worker>> workers_;
  std::function<void()> stop_;
};

}  // namespace dtq
