// A failed run is kept, with more than its script read. It replaces only a recording.
syscall::write:entry { assert(arg2 > 1); }
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp "$here"/*.strace "$here"/save.d .
// run: check() { dtq check -q -s save.d "$@" 2>&1 >/dev/null | tail -2; }
// run: check -r old.strace --save run.dtq; ls -A | grep -v strace
// run: check -r - --save run.dtq < new.strace; stat -c %a run.dtq
// run: check -r new.strace --save run.dtq
// run: dtq -q -r run.dtq -n 'syscall::fsync:entry { printf("%s\n", fds[arg0].fi_pathname); }'
// run: check -r new.strace --save old.strace
// stdout: dtq: passed 2 checks
// stdout: save.d
// stdout: dtq: the run is recorded in run.dtq, for `dtq -r`
// stdout: dtq: failed 1 of 2 checks (status 3)
// stdout: 600
// stdout: dtq: the run is recorded in run.dtq, for `dtq -r`
// stdout: dtq: failed 1 of 2 checks (status 3)
// stdout: out
// stdout:
// stdout: FAILED: old.strace exists and is no recording, so it is not replaced
// stdout: dtq: failed 1 of 1 check (status 1)
