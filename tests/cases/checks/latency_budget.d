// The fsync takes 30 ms. The second in nanosleep counts only if it is asked for.
// run: check() { dtq check -s latency_budget -r new.strace "$@" 2>&1; }
// run: check
// run: check max_latency=31ms | tail -1
// run: check timed=fsync percentile=999 out_of=1000
// run: check max_latency=31ms timed=nanosleep percentile=50
// stdout: SYSCALL                      P99 NS
// stdout: close                         10000
// stdout: openat                        10000
// stdout: write                         20000
// stdout: execve                       100000
// stdout: fsync                      30000000
// stdout:
// stdout: FAILED: latency_budget:48: assertion `p... of ... is ..., over the budget of ...` failed
// stdout:   | p99 of fsync is 30.0ms, over the budget of 10.0ms
// stdout: dtq: failed 1 of 2 checks (status 3)
// stdout: dtq: passed 2 checks
// stdout: SYSCALL                  P999/1000 NS
// stdout: fsync                      30000000
// stdout:
// stdout: FAILED: latency_budget:48: assertion `p... of ... is ..., over the budget of ...` failed
// stdout:   | p999/1000 of fsync is 30.0ms, over the budget of 10.0ms
// stdout: dtq: failed 1 of 2 checks (status 3)
// stdout: SYSCALL                      P50 NS
// stdout: nanosleep                1000000000
// stdout:
// stdout: FAILED: latency_budget:48: assertion `p... of ... is ..., over the budget of ...` failed
// stdout:   | p50 of nanosleep is 1.00s, over the budget of 31.0ms
// stdout: dtq: failed 1 of 2 checks (status 3)
// status: 3
