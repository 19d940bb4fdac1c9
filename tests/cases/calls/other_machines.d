// Each architecture has its own constants, and its own places for arguments.
// run: dtq -q -r arm.ftrace --arch aarch64 -n 'syscall::openat:return, syscall::clone:return { printf("%s\n", format_call()); }'
// run: dtq -q -r arm.ftrace --arch aarch64 -n 'syscall::clone:return { printf("%x\n", args->tls); }'
// run: dtq -q -r arm.ftrace --arch armv7l -n 'syscall::pread64:return { printf("%x\n", args->offset); }'
// run: dtq -q -r build.strace --arch aarch64 -n 'syscall::openat:entry /args->flags & O_DIRECTORY/ { printf("%x %s\n", args->flags, format_call()); }'
// stdout: openat(AT_FDCWD, 0x1000, O_RDONLY|O_DIRECTORY) = 3
// stdout: clone(CLONE_SETTLS|SIGCHLD, NULL, NULL, 0x3000, 0x2000) = 101
// stdout:
// stdout: 2000
// stdout:
// stdout: 200000005
// stdout:
// stdout: 4000 openat(AT_FDCWD, "/src", O_RDONLY|O_DIRECTORY)
// stdout:
