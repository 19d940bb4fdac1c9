// `path`, `dirfd`, `fd` and `flags` mean the same in all calls, at the entry and at the return.
// args: -q -r build.strace
syscall:::entry { printf("%s: %s from %d\n", probefunc, args->path, args->dirfd); }
syscall::open*:return { printf("  creates: %d\n", (args->flags & O_CREAT) != 0); }
syscall:::return { @[args->fd] = count(); }
// stdout: access: /etc/missing from -100
// stdout: openat: a.h from -100
// stdout:   creates: 0
// stdout: newfstatat: a.h from -100
// stdout: openat: /src from -100
// stdout:   creates: 0
// stdout: openat2: a.o from 3
// stdout:   creates: 1
// stdout: renameat2: a.o from 3
// stdout: symlink: c.o from -100
// stdout: execve: /bin/cc from -100
// stdout:
// stdout:                -1                1
// stdout:                 0                1
// stdout:                 5                1
// stdout:                 6                2
// stdout:                 4                4
