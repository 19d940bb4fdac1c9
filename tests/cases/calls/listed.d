// -lv lists the named arguments that a trace can give.
// run: dtq -lv -r build.strace -n 'syscall::rename:return' | grep args-
// run: dtq -lv -r arm.ftrace -n 'syscall::openat:entry' | grep args-
// stdout: 		args->oldpath: string
// stdout: 		args->newpath: string
// stdout: 		args->path: string
// stdout: 		args->dirfd: int64_t
// stdout: 		args->newdirfd: int64_t
// stdout: 		args->dirfd: int64_t
// stdout: 		args->flags: int64_t
// stdout: 		args->mode: int64_t
