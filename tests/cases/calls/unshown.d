// An argument that the trace does not show is a fault. A call that began before it has none.
// args: -q -r raw.strace
syscall::openat:return { printf("%s\n", args->path); }
syscall::openat:return { printf("%d\n", args->flags); }
syscall::read:return { printf("%d\n", args->fd); }
syscall:::return { printf("%s\n", format_call()); }
// stdout: read(...) = 1
// stdout: 0
// stdout: openat(AT_FDCWD, 0x7ffc1000, O_RDONLY) = -1 ENOENT (No such file or directory)
// stdout: shown
// stdout: openat(AT_FDCWD, "shown", ?) = -1 ENOENT (No such file or directory)
// stdout: 3
// stdout: read(3, "y", 1) = 1
// stdout:
// stderr: dtq: error: unshown.d:3:41: in syscall:vmlinux:openat:return: the trace does not show this argument of the call: `args->path`; record with `strace -s 4096`, and without `-e raw=`
// stderr: dtq: error: unshown.d:4:41: in syscall:vmlinux:openat:return: the trace does not show this argument of the call: `args->flags`
// stderr: dtq: warning: raw.strace: line 1: the start of a resumed call is missing; 1 record skipped
