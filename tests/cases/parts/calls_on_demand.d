// --each gives a system call its probes only when the script or the log names it. No script can tell.
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT
// run: echo 'openat(AT_FDCWD, "/a", O_RDONLY) = 3' > one; echo 'close(3)   = 0' > two
// run: dtq -q --each one two -n 'syscall:::entry { @[probefunc] = count(); }'
// run: dtq -q --each one two -n 'syscall:::entry /present(args->path)/ { @[args->path] = count(); }'
// run: dtq -q --each one two -n 'syscall::open*:entry, syscall::mount:entry { @[probefunc] = count(); }'
// run: dtq -q --each one two -n 'syscall:::entry { @ = distinct(id); }'
// run: dtq -q --each one two -n 'syscall:::entry { @[format_call()] = count(); }'
// run: dtq -q --each one -n 'syscall::opnat:entry { @ = count(); }' 2>&1 | grep -o 'did you.*'
// stdout:
// stdout:   close                                                             1
// stdout:   openat                                                            1
// stdout:
// stdout:   /a                                                                1
// stdout:
// stdout:   openat                                                            1
// stdout:
// stdout:                 2
// stdout:
// stdout:   close(3)                                                          1
// stdout:   openat(AT_FDCWD, "/a", O_RDONLY)                                  1
// stdout: did you mean `syscall::openat:entry`?
// stderr: dtq: two: `syscall::open*:entry` never fired
// stderr: dtq: two: `syscall::mount:entry` never fired
