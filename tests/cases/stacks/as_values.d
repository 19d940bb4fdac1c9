// A stack can be kept, compared and searched.
// args: -q -r frames.strace
syscall::write:return { self->last = ustack(); self->top = ustack(2); }
syscall:::entry /self->last != NULL/
{
	printf("same: %d %d, in main: %d\n", self->last == ustack(), self->top == ustack(2),
	    strstr(ustack(), "`main+") != NULL);
	@[probefunc == "close" ? self->top : ustack(1)] = count();
}
// stdout: same: 0 1, in main: 1
// stdout: same: 0 0, in main: 0
// stdout:
// stdout:
// stdout:               libc.so.6`write+0x14
// stdout:                 1
// stdout:
// stdout:               libc.so.6`write+0x14
// stdout:               app`Log::emit(int)+0x2c
// stdout:                 1
