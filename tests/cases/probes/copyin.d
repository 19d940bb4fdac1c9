// copyin() and copyinto() read a logged buffer past a NUL, and fault past its end.
// args: -q -r files.strace
syscall::read:entry { self->buffer = arg1; }
syscall::read:return { printf("%S\n", stringof ((char *)copyin(self->buffer, arg0) + 4)); }

syscall::write:entry
{
	this->copy = (char *)alloca(4);
	copyinto(arg1 + 4, 3, this->copy);
	printf("%s\n", stringof (this->copy));
}

syscall::write:entry { this->all = copyin(arg1, 100); }
// stdout: two\n
// stdout: two
// stdout:
// stderr: dtq: error: copyin.d:13:36: in syscall:vmlinux:write:entry: invalid address (0x7dd000000d000009)
