// The highest status is returned, and all are reported. An exit() hides none of them.
syscall::write:entry { assert(arg2 > 1, "a write of one byte"); }
// run: check() { dtq check -q "$@" 2>&1 >/dev/null; echo "status $?"; }
// run: check -s statuses.d -r old.strace
// run: check -s statuses.d -r new.strace -n 'END { exit(0); }'
// run: check -s statuses.d -r new.strace -n 'END { x = 1 / (int)arg0; }'
// run: check -s statuses.d -r old.strace -n 'END { x = 1 / (int)arg0; }' --allow faults
// run: check -s statuses.d -r old.strace -n 'END { exit(7); }'
// run: check -s statuses.d -r old.strace -n 'END { exit(256); }'
// run: check -s statuses.d -r absent
// run: check -s statuses.d -r old.strace --allow everything
// stdout: dtq: passed 2 checks
// stdout: status 0
// stdout: FAILED: statuses.d:2: assertion `arg2 > 1` failed 4 times
// stdout:   | a write of one byte (arg2 = 1), in syscall:vmlinux:write:entry at 1700000000.002000000 s, by app (pid 200, tid 200), and 3 more like it
// stdout: dtq: failed 1 of 2 checks (status 3)
// stdout: status 3
// stdout: dtq: error: <command line>:1:11: in dtrace:::END: divide-by-zero
// stdout: FAILED: statuses.d:2: assertion `arg2 > 1` failed 4 times
// stdout:   | a write of one byte (arg2 = 1), in syscall:vmlinux:write:entry at 1700000000.002000000 s, by app (pid 200, tid 200), and 3 more like it
// stdout: FAILED: the script had run-time faults; give `--allow faults` if that is expected
// stdout:   | <command line>:1:11: in dtrace:::END: divide-by-zero
// stdout: dtq: failed 2 of 2 checks (status 4)
// stdout: status 4
// stdout: dtq: error: <command line>:1:11: in dtrace:::END: divide-by-zero
// stdout: allowed: the script had run-time faults
// stdout:   | <command line>:1:11: in dtrace:::END: divide-by-zero
// stdout: dtq: passed 2 checks
// stdout: status 0
// stdout: FAILED: the script called exit(7)
// stdout: dtq: failed 1 of 3 checks (status 7)
// stdout: status 7
// stdout: FAILED: the script called exit(256)
// stdout: dtq: failed 1 of 3 checks (status 1)
// stdout: status 1
// stdout: FAILED: cannot open absent: No such file or directory
// stdout: dtq: failed 1 of 1 check (status 1)
// stdout: status 1
// stdout: dtq: error: --allow takes lost-events, damaged-input, faults, truncated-values, no-events, early-exit, timeout, command-failure, other-source, not `everything`
// stdout: dtq: `dtq --help` lists the flags
// stdout: status 2
