// `id` tells probes apart, `epid` enablings, and `curthread` threads.
// args: -q -r threads.strace
BEGIN { first = epid; printf("%d\n", id); }
BEGIN { printf("%d\n", epid != first); }
syscall::close:entry /tid == 100/ { main = curthread; }
syscall::close:entry { @[tid, curthread == main] = count(); }
END { printf("%d\n", id); printa("%d %d %@d\n", @); }
// stdout: 1
// stdout: 1
// stdout: 2
// stdout: 100 1 2
// stdout: 101 0 4
// stdout:
// stderr: dtq: threads.strace: the log ends while its command is still running
