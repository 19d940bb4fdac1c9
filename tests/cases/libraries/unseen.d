// A library's clauses are not the script's: they are not counted, listed or numbered, and do not
// keep dtq from saying that a probe never fired. A name in a comment, such as progenyof, adds none.
// run: dtq -r race.strace -n 'syscall::open:entry { trace(fds[0].fi_name); }'
// run: dtq -r race.strace -l -n 'syscall::close:entry { trace(cwd); }' | wc -l
// run: dtq -r race.strace -qn 'syscall::clone:entry /progenyof(600)/ { trace(1 / (pid - 600)); } ERROR { trace(arg2); }'
// run: dtq -r ../../traces/cpu_clock.data -qn 'BEGIN { root = 1; fds = 2; trace(root + fds); /* cwd */ exit(0); }'
// stdout:
// stdout: 2
// stdout: 0
// stdout: 3
// stderr: dtq: the script matched 1 probe
// stderr: dtq: `syscall::open:entry` never fired, but `openat` did
// stderr: dtq: error: <command line>:1:47: in syscall:vmlinux:clone:entry: divide-by-zero
