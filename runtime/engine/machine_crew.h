#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "runtime/abi/crew.h"
#include "runtime/engine/machine.h"

namespace dtq {

// Gives each thread a machine of its own, with its own strings and aggregations.
class MachineCrew final : public Crew {
 public:
  // The chief has fired BEGIN. The program's order is `any`, so its variables and options stay as
  // they are now until END.
  MachineCrew(Machine& chief, const Program& program);
  ~MachineCrew() override;

  void enlist(const Catalogue& catalogue, std::function<void()> stop) override;
  Handover handle(Part& part, std::size_t worker) override;

 private:
  struct Hand;

  std::unique_ptr<Hand> hire() const;

  Machine& chief_;
  const Program& program_;
  const Catalogue* catalogue_ = nullptr;
  Options options_;
  std::vector<Word> globals_;
  Word wall_clock_offset_;
  // By worker, each made when it is first needed.
  std::vector<std::unique_ptr<Hand>> hands_;
  std::function<void()> stop_;
};

}  // namespace dtq
