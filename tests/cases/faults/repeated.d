// A fault that repeats is shown a few times, and then counted.
// args: -q -r ../../traces/io_threads.data
syscall::lseek:entry /execname == "io-writer"/ { x = 1 / (arg0 - arg0); }
ERROR { @ = count(); }
// stdout:
// stdout:               120
// stderr: dtq: error: repeated.d:3:54: in syscall:vmlinux:lseek:entry: divide-by-zero
// stderr: dtq: error: repeated.d:3:54: in syscall:vmlinux:lseek:entry: divide-by-zero
// stderr: dtq: error: repeated.d:3:54: in syscall:vmlinux:lseek:entry: divide-by-zero
// stderr: dtq: error: repeated.d:3:54: 120 errors there in all
