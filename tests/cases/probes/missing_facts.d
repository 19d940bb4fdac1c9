// A fact that the trace lacks is refused, with the way to record it.
// run: dtq -r files.strace -n 'syscall:::entry { trace(cpu); }'
// run: dtq -r ../scripts/untimed.strace -n 'syscall:::entry { trace(timestamp); }'
// run: dtq -r ../../traces/shell.strace -n 'syscall:::entry { trace(walltimestamp); }'
// run: dtq -r ../../traces/io_threads.data -n 'openat:entry { trace(copyinstr(arg1)); }'
// stderr: <command line>:1:25: error: this strace log does not hold `cpu` for these probes
// stderr:     1 | syscall:::entry { trace(cpu); }
// stderr:       |                         ^~~
// stderr:       = strace sees only system calls, signals and exits; record with `perf record`
// stderr: <command line>:1:25: error: this strace log does not hold timestamps
// stderr:     1 | syscall:::entry { trace(timestamp); }
// stderr:       |                         ^~~~~~~~~
// stderr:       = record with `strace -f -ttt -T`
// stderr: <command line>:1:25: error: this strace log does not hold the date and time of day
// stderr:     1 | syscall:::entry { trace(walltimestamp); }
// stderr:       |                         ^~~~~~~~~~~~~
// stderr:       = record with `strace -f -ttt -T`
// stderr: <command line>:1:22: error: this perf.data file does not hold the process's memory for these probes
// stderr:     1 | openat:entry { trace(copyinstr(arg1)); }
// stderr:       |                      ^~~~~~~~~~~~~~~
// stderr:       = record with `perf record -e 'syscalls:*'` on a kernel whose tracepoints copy strings, or with strace
// status: 1
