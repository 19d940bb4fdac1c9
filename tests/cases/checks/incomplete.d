// A trace that is damaged, or known to lack what a script asks for, cannot be trusted.
syscall:::entry {}
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp "$here"/*.strace "$here"/incomplete.d .
// run: check() { dtq check -q "$@" 2>&1 >/dev/null | grep -v '^dtq: [^fp]'; }
// run: head -c 250 new.strace > cut.strace; check -s incomplete.d -r cut.strace
// run: check -s incomplete.d -r cut.strace --allow damaged-input
// run: sed 's/lseek.*/fork() = 101/' old.strace > alone.strace; check -s incomplete.d -r alone.strace
// run: dtq record -q -o writes.dtq -r old.strace -n 'syscall::write:entry {}' >/dev/null
// run: check -s incomplete.d -r writes.dtq
// run: sed 's/ <.*>$//' new.strace > quick.strace; check -s incomplete.d -r quick.strace
// run: check -n 'syscall::fsync:return { assert(timestamp > 0); }' -r quick.strace
// stdout: FAILED: the trace is damaged or incomplete; give `--allow damaged-input` if that is expected
// stdout:   | cut.strace: line 4: the log ends in the middle of a record; 1 record skipped
// stdout: dtq: failed 1 of 1 check (status 4)
// stdout: allowed: the trace is damaged or incomplete
// stdout:   | cut.strace: line 4: the log ends in the middle of a record; 1 record skipped
// stdout: dtq: passed 1 check
// stdout: FAILED: the trace is damaged or incomplete; give `--allow damaged-input` if that is expected
// stdout:   | the log shows processes or threads being made, and none of them running; record with `strace -f`
// stdout: dtq: failed 1 of 1 check (status 4)
// stdout: FAILED: the trace is damaged or incomplete; give `--allow damaged-input` if that is expected
// stdout:   | writes.dtq was not recorded with every probe that `syscall:::entry` would match; `dtq -l` lists its probes
// stdout: dtq: failed 1 of 1 check (status 4)
// stdout: dtq: passed 1 check
// stdout: FAILED: the trace is damaged or incomplete; give `--allow damaged-input` if that is expected
// stdout:   | quick.strace: line 8: the log does not say how long calls took, so most return at the time of their entry; record with `strace -T`
// stdout: dtq: failed 1 of 2 checks (status 4)
