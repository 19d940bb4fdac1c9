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
// run: echo; echo "--save reads a log through a recording, which must not change the verdict."
// run: check -s incomplete.d -r alone.strace --save run.dtq
// run: check -s incomplete.d -r quick.strace --save run.dtq
// run: check -s latency_budget -r quick.strace --save run.dtq
// run: echo
// run: printf '%s\n' '# tracer: nop' 'CPU:0 [LOST 5 EVENTS]' ' app-1 [000] .... 1.000000: work: n=1' > lost.ftrace
// run: check -n 'event:::work {}' -r lost.ftrace
// run: check -n 'syscall::openat:entry { assert(copyinstr(arg1) != "out"); }' -x strsize=2 -r old.strace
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
// stdout:
// stdout: --save reads a log through a recording, which must not change the verdict.
// stdout: FAILED: the trace is damaged or incomplete; give `--allow damaged-input` if that is expected
// stdout:   | the log shows processes or threads being made, and none of them running; record with `strace -f`
// stdout: dtq: failed 1 of 1 check (status 4)
// stdout: dtq: passed 1 check
// stdout: FAILED: the trace is damaged or incomplete; give `--allow damaged-input` if that is expected
// stdout:   | quick.strace: line 1: the log does not say how long calls took, so most return at the time of their entry; record with `strace -T`
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout:
// stdout: FAILED: events were lost; give `--allow lost-events` if that is expected
// stdout:   | lost.ftrace: line 2: the ring buffer was full; 5 events lost
// stdout: dtq: failed 1 of 1 check (status 4)
// stdout: <command line>:1:51: warning: this string is cut to 2 bytes
// stdout:     1 | syscall::openat:entry { assert(copyinstr(arg1) != "out"); }
// stdout:       |                                                   ^~~~~
// stdout:       = raise that with -x strsize
// stdout: FAILED: <command line>:1: assertion `copyinstr(arg1) != "out"` failed
// stdout:   | copyinstr(arg1) = "ou", in syscall:vmlinux:openat:entry at 1700000000.001000000 s, by app (pid 100, tid 100)
// stdout: FAILED: values were cut short; give `--allow truncated-values` if that is expected
// stdout:   | 1 string cut to 2 bytes; raise -x strsize
// stdout: dtq: failed 2 of 2 checks (status 4)
