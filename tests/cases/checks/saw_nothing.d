// No check passes for want of events.
syscall::fsync:entry { assert(arg0 > 2); }
// run: check() { dtq check -q -r old.strace "$@" 2>&1 >/dev/null | grep -v 'never fired'; }
// run: check -s saw_nothing.d
// run: echo; echo "Another script's events do not count."
// run: check -s saw_nothing.d -s syscall_budget
// run: check -s saw_nothing.d -s syscall_budget --allow no-events=syscall_budget
// run: check -s saw_nothing.d -s syscall_budget --allow no-events=saw_nothing.d
// run: echo; echo "Nor do those that a library follows, or that are outside the window or after an exit."
// run: check -n 'syscall::fsync:entry { assert(fds[arg0].fi_name != ""); }'
// run: check -n 'syscall::write:entry {}' --from 4ms
// run: check -n 'syscall::write:entry {} BEGIN { exit(0); }'
// run: check -n 'syscall::write:entry {} tick-1ms { exit(0); }'
// run: check -n 'END { assert(1); }'
// run: echo; echo "A predicate may pick out what is wrong, but must not keep all from the assertions."
// run: check -n 'syscall::write:entry /arg2 == 1/ { assert(0); }'
// run: check -n 'syscall::write:entry /execname == "ap"/ { assert(arg2 > 1); }'
// run: echo; echo "A script may end its own run, but not another's."
// run: check -n 'syscall::write:entry { exit(0); }'
// run: check -n 'syscall::write:entry { exit(0); }' -s syscall_budget
// stdout: dtq: saw_nothing.d:2: assertion `arg0 > 2` was never reached
// stdout: FAILED: saw_nothing.d: no event matched the script's probes; give `--allow no-events` if that is expected
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout:
// stdout: Another script's events do not count.
// stdout: dtq: saw_nothing.d:2: assertion `arg0 > 2` was never reached
// stdout: FAILED: saw_nothing.d: no event matched the script's probes; give `--allow no-events` if that is expected
// stdout: dtq: failed 1 of 3 checks (status 4)
// stdout: dtq: saw_nothing.d:2: assertion `arg0 > 2` was never reached
// stdout: FAILED: saw_nothing.d: no event matched the script's probes; give `--allow no-events` if that is expected
// stdout: dtq: failed 1 of 3 checks (status 4)
// stdout: dtq: saw_nothing.d:2: assertion `arg0 > 2` was never reached
// stdout: allowed: saw_nothing.d: no event matched the script's probes
// stdout: dtq: passed 3 checks
// stdout:
// stdout: Nor do those that a library follows, or that are outside the window or after an exit.
// stdout: dtq: <command line>:1: assertion `fds[arg0].fi_name != ""` was never reached
// stdout: FAILED: <command line>: no event matched the script's probes; give `--allow no-events` if that is expected
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout: dtq: warning: there is no assert() and no --baseline, so nothing in the trace can fail this check
// stdout: FAILED: <command line>: no event matched the script's probes; give `--allow no-events` if that is expected
// stdout: dtq: failed 1 of 1 check (status 4)
// stdout: FAILED: <command line>: no event matched the script's probes; give `--allow no-events` if that is expected
// stdout: dtq: failed 1 of 1 check (status 4)
// stdout: FAILED: <command line>: no event matched the script's probes; give `--allow no-events` if that is expected
// stdout: dtq: failed 1 of 1 check (status 4)
// stdout: FAILED: no event matched, since the script names none of the trace's; give `--allow no-events` if that is expected
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout:
// stdout: A predicate may pick out what is wrong, but must not keep all from the assertions.
// stdout: dtq: passed 2 checks
// stdout: dtq: <command line>:1: assertion `arg2 > 1` was never reached
// stdout: FAILED: <command line>: no event matched the predicates, so no assertion was tested; give `--allow no-events` if that is expected
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout:
// stdout: A script may end its own run, but not another's.
// stdout: dtq: passed 1 check
// stdout: FAILED: one script's exit() kept the rest of the trace from the others; give `--allow early-exit` if that is expected
// stdout: dtq: failed 1 of 2 checks (status 4)
