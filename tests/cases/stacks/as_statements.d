// A stack prints below the line of its probe, and a name in a column of 50.
// args: -r frames.strace
syscall::write:entry { printf("text"); ustack(2); }
syscall::close:entry { jstack(); ufunc(ucaller); umod(ucaller); func(0x10); }
