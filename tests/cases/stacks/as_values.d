// A stack can be kept, compared and searched.
// args: -q -r frames.strace
syscall::write:return { self->last = ustack(); self->top = ustack(2); }
syscall:::entry /self->last != NULL/
{
	printf("same: %d %d, in main: %d\n", self->last == ustack(), self->top == ustack(2),
	    strstr(ustack(), "`main+") != NULL);
	@[probefunc == "close" ? self->top : ustack(1)] = count();
}
