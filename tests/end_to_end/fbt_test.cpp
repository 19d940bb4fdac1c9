// Probes in the kernel's functions. `./dev kernel` runs these where the machine's kernel cannot.
#include <fmt/core.h>

#include "tests/support/back_ends.h"
#include "tests/support/read_text.h"

namespace dtq::test {
namespace {

constexpr const char* writer = "sh -c 'echo hello >note'";

std::optional<std::string> fbt_obstacle() {
  static const Outcome outcome = run("dtq -qn 'fbt::vfs_write:entry {}' -c true");
  // A mistake of dtq's must not pass for something that the kernel lacks.
  const bool is_lacking =
      contains(outcome.err, "needs") || contains(outcome.err, "refuses to attach");
  return is_lacking ? std::optional(outcome.err) : std::nullopt;
}

TEST_CASE("bpf: fbt has typed arguments, what they point to, and results") {
  SKIP_IF(fbt_obstacle());
  const Stage stage;
  const BackEnd back_end(BackEnd::Kind::bpf, stage);
  const Outcome outcome = back_end.trace(R"(
      fbt::vfs_write:entry {
        printf("%s`%s %s %d %d %o %S\n", probemod, probefunc, args[0]->f_path.dentry->d_name.name,
            args[2], args->count, args->file->f_inode->i_mode & S_IFMT, copyinstr(arg1, arg2));
      }
      fbt::vfs_write:return { printf("%d %d %d\n", arg1, args[1], args->count); })",
                                         writer);
  CHECK(outcome.out == "vmlinux`vfs_write note 6 6 100000 hello\\n\n6 6 6\n");
}

TEST_CASE("bpf: fbt takes globs, and has stacks") {
  SKIP_IF(fbt_obstacle());
  const Stage stage;
  const BackEnd back_end(BackEnd::Kind::bpf, stage);
  const Outcome outcome = back_end.trace(R"(
      fbt::vfs_wri*:entry, fbt::ksys_write:return { printf("%s %s\n", probefunc, probename); }
      fbt::vfs_write:entry { printf("%k%k", stack(2), ustack(1)); })",
                                         writer);
  CHECK(outcome.out.starts_with("vfs_write entry\n"));
  CHECK(outcome.out.ends_with("ksys_write return\n"));
  CHECK(contains(outcome.out, "vmlinux`vfs_write"));
  CHECK(contains(outcome.out, "libc.so.6`write"));
  CHECK(!contains(outcome.out, "bpf_"));
}

TEST_CASE("bpf: fbt reads nothing through a null pointer") {
  SKIP_IF(fbt_obstacle());
  const Stage stage;
  // A pipe has no position.
  const Outcome outcome =
      BackEnd(BackEnd::Kind::bpf, stage)
          .trace(R"(fbt::vfs_write:entry { printf("%d\n", present(args->pos[0])); })",
                 "sh -c 'echo a >note; echo b | read line'");
  CHECK(outcome.out == "1\n0\n");
}

TEST_CASE("bpf: fbt says why a function or a member cannot be had") {
  SKIP_IF(fbt_obstacle());
  const auto refusal = [](std::string_view script) {
    return run(fmt::format("dtq -n {} -c true", shell_quoted(script))).err;
  };
  CHECK(contains(refusal("fbt::vfs_wrte:entry {}"), "did you mean `vfs_write`?"));
  CHECK(contains(refusal("fbt::copy_from_kernel_nofault:entry {}"), "dtq itself calls it"));
  CHECK(contains(refusal("fbt::vfs_write:entry { trace(args[0]->f_flgs); }"),
                 "did you mean `args[0]->f_flags`?"));
  CHECK(contains(refusal("fbt:::entry {}"), "at most 500 can be traced at once"));
  CHECK(contains(run("dtq -lv -n fbt::vfs_write:entry -c true").out, "struct file *file"));
}

TEST_CASE("live: fbt is refused without BPF") {
  SKIP_IF(ptrace_obstacle());
  const Outcome outcome = Stage().run_unprivileged("dtq -n 'fbt::vfs_write:entry {}' -c true");
  CHECK(outcome.status == 1);
  CHECK(contains(outcome.err, "that needs root"));
}

}  // namespace
}  // namespace dtq::test
