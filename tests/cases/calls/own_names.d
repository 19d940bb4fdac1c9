// The others have the manual pages' names. A pointer can be followed at the return.
// args: -q -r build.strace
syscall::fchown:entry { printf("%d %d\n", args->owner, args->group); }
syscall::kill:return { printf("%d %s\n", args->pid, signal_name(args->sig)); }
syscall::read:return { printf("%S of %d\n", copyinstr(args->buf, arg0), args->count); }
syscall::rename*:return { printf("%s %s %d\n", args->oldpath, args->newpath, args->newdirfd); }
syscall::symlink:return { printf("%s %s\n", args->target, args->linkpath); }
// stdout: typed\n of 64
// stdout: -1 100
// stdout: a.o b.o -100
// stdout: b.o c.o
// stdout: -5 SIGTERM
// stdout:
