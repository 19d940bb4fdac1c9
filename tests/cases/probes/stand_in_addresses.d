// A made-up address gets a notice only where the script uses it as a number.
// run: dtq -q -r files.strace -n 'syscall::openat:entry /arg1/ { @[copyinstr(arg1 + 1)] = count(); } syscall::exit_group:entry { trace(arg1 * 2); }'
// run: dtq -q -r files.strace -n 'syscall::openat:entry /(this->a = arg1) == 3/ { }'
// run: dtq -q -r files.strace -n 'syscall::write:entry { self->a = arg1; } syscall::write:return { b = self->a; @[b > 1] = count(); }'
// stdout: 0
// stdout:   etc/absent                                                        1
// stdout:   otes                                                              1
// stdout:
// stdout:
// stdout:         1                1
// stderr: dtq: files.strace: the log shows what arg1 of openat points to but not the address, so the script got a made-up one; record with `strace -e raw=openat` for the real one
// stderr: dtq: files.strace: the log shows what arg1 of write points to but not the address, so the script got a made-up one; record with `strace -e raw=write` for the real one
