// run: check() { dtq check -s syscall_budget "$@" 2>&1 | grep -v 'never fired'; }
// run: check -r old.strace max_calls=7
// run: check -r old.strace max_calls=6 | tail -3
// run: check -r old.strace max_calls=0 counted='*sync'
// run: check -r new.strace max_calls=0 counted='*sync'
// run: check -r old.strace max_calls=5 counted=open
// stdout: SYSCALL     CALLS
// stdout: close           1
// stdout: execve          1
// stdout: exit_group      1
// stdout: lseek           1
// stdout: openat          1
// stdout: write           2
// stdout:
// stdout: dtq: passed 2 checks
// stdout: FAILED: syscall_budget:30: assertion `aggsum(@syscalls) <= $max_calls` failed
// stdout:   | there were too many system calls (aggsum(@syscalls) = 7, $max_calls = 6), in END
// stdout: dtq: failed 1 of 2 checks (status 3)
// stdout:
// stdout: dtq: passed 2 checks
// stdout: SYSCALL  CALLS
// stdout: fsync        1
// stdout:
// stdout: FAILED: syscall_budget:30: assertion `aggsum(@syscalls) <= $max_calls` failed
// stdout:   | there were too many system calls (aggsum(@syscalls) = 1, $max_calls = 0), in END
// stdout: dtq: failed 1 of 2 checks (status 3)
// stdout:
// stdout: FAILED: syscall_budget: no event matched the script's probes; give `--allow no-events` if that is expected
// stdout: dtq: failed 1 of 2 checks (status 4)
