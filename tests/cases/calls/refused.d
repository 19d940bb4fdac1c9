// What cannot be had is refused, with the way to get it.
// run: dtq -r build.strace -n 'syscall::openat:entry { trace(args->fd); }'
// run: dtq -r build.strace -n 'syscall:::entry { trace(args->pth); }'
// run: dtq -r ../../traces/io_threads.data -n 'syscall:::return { trace(args->path); }'
// run: dtq -q -r ../../traces/io_threads.data -n 'syscall::openat:return /recorded("args->path")/ { trace(args->path); } BEGIN { trace(recorded("args->fd", "syscall::read:return")); }'
// run: dtq -r ../../traces/io_threads.data -n 'BEGIN { require("args->path", "syscall:::"); }'
// run: dtq record -r build.strace -o - -qn 'syscall:::return { @ = count(); }' 2>/dev/null | dtq -r - -n 'syscall::read:return { trace(args->fd); }'
// run: dtq -r build.strace -n 'BEGIN { trace(format_call()); }'
// stdout: 1
// stderr: <command line>:1:31: error: this clause's probes have no `args->fd`
// stderr:     1 | syscall::openat:entry { trace(args->fd); }
// stderr:       |                               ^~~~~~~~
// stderr:       = there are: args->dirfd, args->pathname, args->flags, args->mode, args->path
// stderr: <command line>:1:25: error: this clause's probes have no `args->pth`
// stderr:     1 | syscall:::entry { trace(args->pth); }
// stderr:       |                         ^~~~~~~~~
// stderr:       = did you mean `args->path`?
// stderr: <command line>:1:26: error: `args->path` is worked out from the strings of system calls, which this perf.data file does not hold
// stderr:     1 | syscall:::return { trace(args->path); }
// stderr:       |                          ^~~~~~~~~~
// stderr:       = record with `perf record -e 'syscalls:*'` on a kernel whose tracepoints copy strings, or with strace
// stderr: <command line>:1:17: error: `args->path` is worked out from the strings of system calls, which this perf.data file does not hold
// stderr:     1 | BEGIN { require("args->path", "syscall:::"); }
// stderr:       |                 ^~~~~~~~~~~~
// stderr:       = record with `perf record -e 'syscalls:*'` on a kernel whose tracepoints copy strings, or with strace
// stderr: <command line>:1:30: error: `args->fd` is worked out from `syscall::read:entry`, which this dtq recording does not hold
// stderr:     1 | syscall::read:return { trace(args->fd); }
// stderr:       |                              ^~~~~~~~
// stderr:       = it has only what its script needed; record again with a script that uses this
// stderr: <command line>:1:15: error: format_call() is only for `syscall` probes
// stderr:     1 | BEGIN { trace(format_call()); }
// stderr:       |               ^~~~~~~~~~~~~
// stderr:       = give those a clause of their own
// status: 1
