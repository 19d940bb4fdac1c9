// Symbolic arguments are numbers; a failure returns -1 and sets errno.
// args: -q -r files.strace
syscall::openat:entry { self->start = timestamp; printf("%d %d: ", (int)arg0, arg2 == O_CLOEXEC); }

syscall::openat:return
{
	printf("%d, errno %d, after %d ns\n", arg0, errno, timestamp - self->start);
}
// stdout: -100 1: -1, errno 2, after 20000 ns
// stdout: -100 0: 3, errno 0, after 30000 ns
// stdout:
