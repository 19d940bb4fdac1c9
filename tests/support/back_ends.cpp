#include "tests/support/back_ends.h"

#include <fmt/core.h>

#include "runtime/sources/live/bpf/bpf_backend.h"

namespace dtq::test {

std::optional<std::string> bpf_obstacle() {
  const std::optional<std::string> need = live::bpf_obstacle();
  return need ? std::optional("it needs " + *need) : std::nullopt;
}

std::string BackEnd::command(std::string_view script, std::string_view flags) const {
  const std::string text =
      fmt::format("exec dtq -x backend={} -q -n {} {}",
                  kind_ == Kind::unprivileged ? "ptrace" : "bpf", shell_quoted(script), flags);
  if (kind_ == Kind::unprivileged) {
    return stage_->unprivileged(text);
  }
  return fmt::format("cd {} && {}{}", shell_quoted(stage_->path().string()),
                     kind_ == Kind::bpf ? "" : "DTQ_KERNEL=6.1 ", text);
}

Outcome BackEnd::trace(std::string_view script, std::string_view program) const {
  Outcome outcome = stage_->run_whole(command(script, "-c " + shell_quoted(program)));
  if (outcome.out.ends_with('\n')) {
    outcome.out.pop_back();
  }
  return outcome;
}

void for_each_bpf_back_end(const Stage& stage, const std::function<void(const BackEnd&)>& test) {
  SUBCASE("BPF") {
    SKIP_IF(bpf_obstacle());
    test({BackEnd::Kind::bpf, stage});
  }
  SUBCASE("BPF, as on an older kernel") {
    SKIP_IF(bpf_obstacle());
    test({BackEnd::Kind::bpf_as_on_older_kernel, stage});
  }
}

void for_each_back_end(const Stage& stage, const std::function<void(const BackEnd&)>& test) {
  for_each_bpf_back_end(stage, test);
  SUBCASE("unprivileged") {
    SKIP_IF(ptrace_obstacle());
    test({BackEnd::Kind::unprivileged, stage});
  }
}

}  // namespace dtq::test
