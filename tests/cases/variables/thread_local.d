// Each thread has its own self-> variables and arrays; a thread that reuses an id starts afresh.
// args: -q -r threads.strace
syscall::close:entry
{
	self->calls++;
	self->closed[arg0]++;
	printf("thread %d: call %d, fd %d closed %d times\n", tid, self->calls, arg0, self->closed[arg0]);
}
// stdout: thread 100: call 1, fd 3 closed 1 times
// stdout: thread 101: call 1, fd 3 closed 1 times
// stdout: thread 101: call 2, fd 4 closed 1 times
// stdout: thread 101: call 3, fd 3 closed 2 times
// stdout: thread 101: call 1, fd 3 closed 1 times
// stdout: thread 100: call 2, fd 3 closed 2 times
// stdout:
// stderr: dtq: threads.strace: the log ends while its command is still running
