// Runs one test under each way of tracing live.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "tests/support/live.h"

namespace dtq::test {

std::optional<std::string> bpf_obstacle();

class BackEnd {
 public:
  enum class Kind : std::uint8_t { bpf, bpf_as_on_older_kernel, unprivileged };

  BackEnd(Kind kind, const Stage& stage) : kind_(kind), stage_(&stage) {}

  bool is_unprivileged() const { return kind_ == Kind::unprivileged; }

  // A shell command that becomes `dtq -q -n SCRIPT FLAGS`, in the stage's folder.
  std::string command(std::string_view script, std::string_view flags) const;
  // With `-c PROGRAM`. The empty line with which every run ends is left out.
  //
  // The tests' one allowance is here. Some kernels now and then withhold a wakeup, a switch or the
  // end of an I/O from BPF. If dtq reports that, this does not return, and the subcase is skipped.
  Outcome trace(std::string_view script, std::string_view program,
                std::string_view flags = "") const;

 private:
  Kind kind_;
  const Stage* stage_;
};

// Each is a subcase, which is skipped if the machine cannot do it.
void for_each_bpf_back_end(const Stage& stage, const std::function<void(const BackEnd&)>& test);
void for_each_back_end(const Stage& stage, const std::function<void(const BackEnd&)>& test);

}  // namespace dtq::test
