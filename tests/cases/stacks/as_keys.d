// Stacks that agree in the frames that are kept are one key, however small strsize is.
// args: -q -r frames.strace -x strsize=8
syscall:::entry
{
	@stacks[probefunc, ustack(2)] = count();
	@callers[ufunc(ucaller), ustackdepth] = count();
}
// stdout:
// stdout:   close                                             $
// stdout:               libc.so.6`close+0x7
// stdout:               app`0x1400
// stdout:                 1
// stdout:   write                                             $
// stdout:               libc.so.6`write+0x14
// stdout:               app`Log::emit(int)+0x2c
// stdout:                 2
// stdout:   app`0x1400                                                2                1
// stdout:   app`Log::emit(int)                                        3                2
