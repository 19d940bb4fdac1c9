// An assertion in END does not hide that a predicate let nothing through.
syscall::write:entry /execname == $$1/ { @ = count(); }
END { assert(aggval(@) < 5); }
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp "$here"/old.strace "$here"/tested_nothing.d .
// run: check() { dtq check -q -r old.strace "$@" 2>&1 >/dev/null | grep -v 'never fired'; }
// run: check -s tested_nothing.d app
// run: check -s tested_nothing.d typo
// run: check -n 'syscall::write:entry /execname == "typo"/ { @ = count(); }' --baseline file --update-baseline
// run: check -n 'syscall::write:entry /pid == 1/ { self->t = 1; } syscall::write:return /self->t/ { @ = count(); } END { assert(aggval(@) < 5); }'
// run: echo; echo "Silence can be the good outcome."
// run: check -n 'syscall::connect:entry { assert(0); } syscall:::entry {}'
// run: check -n 'syscall::write:entry /arg2 == 1/ { @ = count(); } proc:::exit {} END { assert(aggval(@) == 0); }'
// run: check -n 'syscall::write:entry /pid == 100/ { if (arg2 == 1) { @ = count(); } } END { assert(aggval(@) == 0); }'
// run: echo; echo "Assertions that are never reached."
// run: check -n 'syscall::write:entry { @ = count(); } tick-5s { assert(aggval(@) < 5); }'
// run: check -n 'syscall::write:entry { @ = count(); } tick-5ms { assert(aggval(@) < 5); }'
// run: check -n 'syscall::write:entry { @ = count(); } END /aggval(@) > 9/ { assert(aggval(@) < 5); }'
// run: check -n 'syscall::connect:entry { assert(arg0 > 2); } proc:::exit {}'
// run: echo; echo "No assertion at all."
// run: check -s count_syscalls
// run: echo; echo "-Z does not make up for what was not recorded."
// run: dtq record -q -o writes.dtq -r old.strace -n 'syscall::write:entry {} proc:::exit {}' >/dev/null
// run: dtq check -Z -r writes.dtq -n 'syscall::connect:entry { assert(0); } proc:::exit {}' 2>&1 >/dev/null | grep -v 'never fired'
// stdout: dtq: passed 2 checks
// stdout: FAILED: tested_nothing.d: no event matched the predicates, so nothing was aggregated; give `--allow no-events` if that is expected
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout: FAILED: <command line>: no event matched the predicates, so nothing was aggregated; give `--allow no-events` if that is expected
// stdout: dtq: file was not updated, since this run cannot serve as a baseline
// stdout: dtq: failed 1 of 1 check (status 4)
// stdout: FAILED: <command line>: no event matched the predicates, so nothing was aggregated; give `--allow no-events` if that is expected
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout:
// stdout: Silence can be the good outcome.
// stdout: dtq: passed 2 checks
// stdout: dtq: passed 2 checks
// stdout: dtq: passed 2 checks
// stdout:
// stdout: Assertions that are never reached.
// stdout: dtq: <command line>:1: assertion `aggval(@) < 5` was never reached
// stdout: FAILED: <command line>: an assertion of a tick or of END was never reached; give `--allow no-events` if that is expected
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout: dtq: passed 2 checks
// stdout: dtq: <command line>:1: assertion `aggval(@) < 5` was never reached
// stdout: FAILED: <command line>: an assertion of a tick or of END was never reached; give `--allow no-events` if that is expected
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout: dtq: <command line>:1: assertion `arg0 > 2` was never reached
// stdout: dtq: passed 2 checks
// stdout:
// stdout: No assertion at all.
// stdout: dtq: warning: there is no assert() and no --baseline, so nothing in the trace can fail this check
// stdout: dtq: passed 1 check
// stdout:
// stdout: -Z does not make up for what was not recorded.
// stdout: FAILED: the trace is damaged or incomplete; give `--allow damaged-input` if that is expected
// stdout:   | `syscall::connect:entry` was not recorded
// stdout: dtq: failed 1 of 2 checks (status 4)
