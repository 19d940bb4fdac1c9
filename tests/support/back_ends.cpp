#include "tests/support/back_ends.h"

#include <fmt/core.h>

#include "runtime/trace/live/backend.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

struct WithheldEvents : std::exception {};

void run_under_bpf(const BackEnd& back_end, const std::function<void(const BackEnd&)>& test) {
  SKIP_IF(bpf_obstacle());
  try {
    test(back_end);
  } catch (const WithheldEvents&) {
    count_as_skipped("the kernel withheld events from BPF");
  }
}

}  // namespace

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

Outcome BackEnd::trace(std::string_view script, std::string_view program,
                       std::string_view flags) const {
  Outcome outcome = run(command(script, fmt::format("-c {} {}", shell_quoted(program), flags)));
  if (!is_unprivileged() && (contains(outcome.err, "the kernel did not show") ||
                             contains(outcome.err, "the kernel skips an event"))) {
    throw WithheldEvents();
  }
  if (outcome.out.ends_with('\n')) {
    outcome.out.pop_back();
  }
  return outcome;
}

void for_each_bpf_back_end(const Stage& stage, const std::function<void(const BackEnd&)>& test) {
  SUBCASE("BPF") {
    run_under_bpf({BackEnd::Kind::bpf, stage}, test);
  }
  SUBCASE("BPF, as on an older kernel") {
    run_under_bpf({BackEnd::Kind::bpf_as_on_older_kernel, stage}, test);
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
