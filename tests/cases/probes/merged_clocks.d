// Traces whose clocks cannot be compared are not merged.
// run: dtq -qn 'BEGIN { exit(0); }' -r files.strace -r ../../traces/shell.strace
// run: dtq -qn 'BEGIN { exit(0); }' -r files.strace -r ../../traces/io_threads.data
// run: dtq -q -r ../../traces/tasks.data -r files.strace -n 'proc:::exec-success { printf("%s %d\n", execname, timestamp == walltimestamp); }'
// stdout: cat 1
// stdout: sh 1
// stdout: sleep 1
// stdout: io_threads 1
// stdout:
// stderr: dtq: error: traces are merged by time, but files.strace and ../../traces/shell.strace may have different clocks; line them up with --clock-offset (0 if they share a clock), or tie each to the calendar, as `strace -ttt` and `perf record -k monotonic` do
// stderr: dtq: error: traces are merged by time, but files.strace and ../../traces/io_threads.data may have different clocks; line them up with --clock-offset (0 if they share a clock), or tie each to the calendar, as `strace -ttt` and `perf record -k monotonic` do
