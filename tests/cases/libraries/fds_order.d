// A file is there from the return of its open to the entry of its close, even if another thread
// takes the number before that close returns. A flag that dtq does not know is no fault of the
// script's.
// args: -q -r race.strace
syscall::openat:return, syscall::close:entry
{
	printf("%d %s %s %d\n", tid, probefunc, fds[arg0].fi_name, fds[arg0].fi_oflags);
}
syscall::close:return { printf("%d closed, leaving %s\n", tid, fds[3].fi_name); }
ERROR { printf("fault\n"); }
// stdout: 600 openat first 0
// stdout: 600 close first 0
// stdout: 601 openat second -1
// stdout: 600 closed, leaving second
// stdout: 600 close second -1
// stdout: 600 closed, leaving <unknown>
// stdout:
