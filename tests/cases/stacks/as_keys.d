// Stacks that agree in the frames that are kept are one key, however small strsize is.
// args: -q -r frames.strace -x strsize=8
syscall:::entry
{
	@stacks[probefunc, ustack(2)] = count();
	@callers[ufunc(ucaller), ustackdepth] = count();
}
