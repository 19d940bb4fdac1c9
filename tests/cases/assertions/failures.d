// A failure shows its line, its event and the values compared. Repeats are summed up.
// args: -q -r ../aggregations/values.strace
inline int least = 4;
syscall:::entry { assert(arg0 < least || execname == "other", "%s of %d\n", probefunc, arg0); }
syscall:::entry { assert(probefunc != ""); }
syscall:::entry { assert(0); }
END { printf("the run went on\n"); exit(7); }
// stdout: the run went on
// stdout:
// stderr: dtq: failures.d:6:19: assertion `0` failed: in syscall:vmlinux:lseek:entry at 1700000000.000100000 s, by <unknown> (pid 7, tid 7)
// stderr: dtq: failures.d:4:19: assertion `arg0 < least || execname == "other"` failed: lseek of 4 (arg0 = 4, least = 4, execname = "<unknown>"), in syscall:vmlinux:lseek:entry at 1700000000.000400000 s, by <unknown> (pid 7, tid 7)
// stderr: dtq: ../aggregations/values.strace: the log does not name every thread, so execname is "<unknown>" for some; record with `strace -Y`, or from the start with %process included in `-e trace=`
// stderr: dtq: failures.d:4:19: assertion `arg0 < least || execname == "other"` failed 2 times in all
// stderr: dtq: failures.d:6:19: assertion `0` failed 5 times in all
// status: 3
