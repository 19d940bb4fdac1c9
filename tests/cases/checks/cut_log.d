// A log that is cut at a line's end, or filtered, is told from one that only shows less.
syscall::openat:entry { assert(arg0 != 7); }
// run: check() { dtq check -q -r - "$@" 2>&1 >/dev/null | grep -E '^(  .|dtq: (passed|failed))'; }
// run: echo "Cut: the command runs, and then only its child."
// run: head -4 family.strace | check -s cut_log.d
// run: head -11 family.strace | check -s cut_log.d
// run: head -9 family.strace | grep -E 'execve|openat|[+]{3}' | check -s cut_log.d
// run: echo "Whole: plain, -qq, -p, -qq with a filter, and -e signal=none."
// run: check -s cut_log.d < family.strace
// run: grep -v 'exited with' family.strace | check -s cut_log.d
// run: sed -n 2,9p family.strace | check -s cut_log.d
// run: grep -E 'execve|openat' family.strace | check -s cut_log.d
// run: grep -v SIG family.strace | check -s cut_log.d
// run: echo "Filtered: enough for a script about opens, but not for a bundled check."
// run: files() { grep -E 'execve|openat|[+]{3}' family.strace; }
// run: files | check -s cut_log.d
// run: files | check -s no_network
// run: files | check -s syscall_budget
// run: files | check -s no_fd_leaks max_leaks=9
// run: files | dtq record -q -r - -o - 2>/dev/null | check -s no_network
// run: files | dtq record -q -r - -o - 2>/dev/null | check -s cut_log.d
// run: echo "A query is only told."
// run: head -4 family.strace | dtq -q -s cut_log.d -r - 2>&1
// stdout: Cut: the command runs, and then only its child.
// stdout:   | standard input: the log ends while its command is still running
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout:   | standard input: the log ends while its command is still running
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout:   | standard input: the log ends while its command is still running
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout: Whole: plain, -qq, -p, -qq with a filter, and -e signal=none.
// stdout: dtq: passed 2 checks
// stdout: dtq: passed 2 checks
// stdout: dtq: passed 2 checks
// stdout: dtq: passed 2 checks
// stdout: dtq: passed 2 checks
// stdout: Filtered: enough for a script about opens, but not for a bundled check.
// stdout: dtq: passed 2 checks
// stdout:   | standard input: the log has an exit but no exit_group, so it leaves out some calls; record with `strace -f`, and without `-e trace=`
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout:   | standard input: the log has an exit but no exit_group, so it leaves out some calls; record with `strace -f`, and without `-e trace=`
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout:   | standard input: the log has an exit but no exit_group, so it leaves out some calls; record with `strace -f`, and without `-e trace=`
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout:   | standard input: the log has an exit but no exit_group, so it leaves out some calls; record with `strace -f`, and without `-e trace=`
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout: dtq: passed 2 checks
// stdout: A query is only told.
// stdout: dtq: standard input: the log ends while its command is still running
// stdout:
