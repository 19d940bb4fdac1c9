// run: dtq -r ../../traces/cpu_clock.data -n 'profile-99 { @[cwd] = count(); }'
// run: dtq -r ../../traces/io_threads.data -n 'syscall::write:entry { @[fds[arg0].fi_name] = count(); }'
// run: dtq -r race.strace -n 'syscall:::entry { @[curlwpsinfo->pr_pri] = count(); }'
// run: dtq -r race.strace -n 'proc:::create { trace(args[0]->pr_uid); }'
// stderr: <command line>:1:16: error: this is worked out from the strings of system calls, which this perf.data file does not hold
// stderr:     1 | profile-99 { @[cwd] = count(); }
// stderr:       |                ^~~
// stderr:       = record with `perf record -e 'syscalls:*'` on a kernel whose tracepoints copy strings, or with strace
// stderr: <command line>:1:26: error: this is worked out from the strings of system calls, which this perf.data file does not hold
// stderr:     1 | syscall::write:entry { @[fds[arg0].fi_name] = count(); }
// stderr:       |                          ^~~~~~~~~~~~~~~~~
// stderr:       = record with `perf record -e 'syscalls:*'` on a kernel whose tracepoints copy strings, or with strace
// stderr: <command line>:1:21: error: this is worked out from `sched:::dequeue`, which this strace log does not hold
// stderr:     1 | syscall:::entry { @[curlwpsinfo->pr_pri] = count(); }
// stderr:       |                     ^~~~~~~~~~~~~~~~~~~
// stderr:       = strace sees only system calls, signals and exits; record with `perf record`
// stderr: <command line>:1:23: error: this strace log does not hold `uid` for these probes
// stderr:     1 | proc:::create { trace(args[0]->pr_uid); }
// stderr:       |                       ^~~~~~~~~~~~~~~
// stderr:       = no such trace does; `recorded("uid")` tests for it
// status: 1
