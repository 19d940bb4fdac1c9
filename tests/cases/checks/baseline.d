syscall:::entry { @calls[probefunc] = count(); }
syscall::write:entry { @sizes[execname] = quantize(arg2); }
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp "$here"/*.strace "$here"/baseline.d .
// run: check() { dtq check -q -s baseline.d --baseline file "$@" 2>&1 >/dev/null; echo "status $?"; }
// run: check -r old.strace
// run: check -r old.strace --update-baseline; cat file
// run: check -r old.strace --update-baseline
// run: check -r old.strace
// run: check -r new.strace
// run: check -r new.strace --tolerance 1 --tolerance 100% --tolerance @sizes=any
// run: check -r new.strace --tolerance 1 --tolerance 150% --tolerance @sizes=4
// run: check -r new.strace --tolerance @call=1
// stdout: FAILED: cannot read the baseline file: No such file or directory; --update-baseline makes it
// stdout: dtq: failed 1 of 1 check (status 1)
// stdout: status 1
// stdout: dtq: file has been updated
// stdout: dtq: passed 1 check
// stdout: status 0
// stdout: dtq baseline 2
// stdout: source "strace log"
// stdout:
// stdout: @calls: count
// stdout: @calls["close"] = 1
// stdout: @calls["execve"] = 1
// stdout: @calls["exit_group"] = 1
// stdout: @calls["lseek"] = 1
// stdout: @calls["openat"] = 1
// stdout: @calls["write"] = 2
// stdout:
// stdout: @sizes: quantize
// stdout: @sizes["app"] 64..127 = 1
// stdout: @sizes["app"] 4096..8191 = 1
// stdout: dtq: file is up to date
// stdout: dtq: passed 1 check
// stdout: status 0
// stdout: dtq: passed 3 checks
// stdout: status 0
// stdout: FAILED: file: @calls differs from the baseline: 1 grew, 2 appeared, 1 went away
// stdout:   | @calls["write"] grew from 2 to 5 (+3, +150.0%)
// stdout:   | @calls["fsync"] appeared: it is 1
// stdout:   | @calls["lseek"] went away: it was 1
// stdout:   | @calls["nanosleep"] appeared: it is 1
// stdout: FAILED: file: @sizes differs from the baseline: 1 appeared, 1 went away
// stdout:   | @sizes["app"] 1 appeared: it is 4
// stdout:   | @sizes["app"] 4096..8191 went away: it was 1
// stdout: dtq: failed 2 of 3 checks (status 3)
// stdout: status 3
// stdout: FAILED: file: @calls differs from the baseline: 1 grew
// stdout:   | @calls["write"] grew from 2 to 5 (+3, +150.0%)
// stdout: dtq: failed 1 of 2 checks (status 3)
// stdout: status 3
// stdout: dtq: passed 3 checks
// stdout: status 0
// stdout: FAILED: --tolerance names @call, which the script does not have; did you mean `calls`?
// stdout: dtq: failed 1 of 1 check (status 1)
// stdout: status 1
