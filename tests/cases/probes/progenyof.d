// progenyof() holds for a process and its descendants.
// args: -q -r family.strace
syscall::close:entry
{
	printf("%d: %d %d %d\n", pid, progenyof(300), progenyof(301), progenyof(302));
}
// stdout: 302: 1 1 1
// stdout: 301: 1 1 0
// stdout: 300: 1 0 0
// stdout:
// stderr: dtq: family.strace: the log ends while its command is still running
