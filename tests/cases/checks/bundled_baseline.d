// A check's table shows its aggregation, so a baseline holds each number once, under the name that
// a tolerance gives it.
// run: folder=$(mktemp -d); trap 'rm -r "$folder"' EXIT
// run: check() { dtq check -s syscall_budget -s latency_budget max_latency=1s --baseline "$folder/b" --tolerance @latency=any "$@" 2>&1 >/dev/null | sed "s|$folder/||"; }
// run: check -r old.strace --update-baseline >/dev/null; tail -n +4 "$folder/b"
// run: check -r new.strace --tolerance 1
// run: check -r new.strace --tolerance @syscalls=3
// stdout: @syscalls: count
// stdout: @syscalls["close"] = 1
// stdout: @syscalls["execve"] = 1
// stdout: @syscalls["exit_group"] = 1
// stdout: @syscalls["lseek"] = 1
// stdout: @syscalls["openat"] = 1
// stdout: @syscalls["write"] = 2
// stdout: FAILED: b: @syscalls differs from the baseline: 1 grew
// stdout:   | @syscalls["write"] grew from 2 to 5 (+3, +150.0%)
// stdout: dtq: failed 1 of 4 checks (status 3)
// stdout: dtq: passed 4 checks
