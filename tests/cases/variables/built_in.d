// The built-in variables describe the probe and the event that fired it.
// args: -q -r threads.strace
syscall::close:
/timestamp % 1000000 / 100000 == 4/
{
	printf("%s:%s:%s:%s ", probeprov, probemod, probefunc, probename);
	printf("%s %d %d %d %d %d\n", execname, pid, tid, $target, arg0, errno);
	printf("%d %Y\n", walltimestamp, walltimestamp);
	printf("%s %d %d\n", curpsinfo->pr_fname, curpsinfo->pr_pid, curlwpsinfo->pr_lwpid);
}
// stdout: syscall:vmlinux:close:entry app 100 101 100 4 0
// stdout: 1700000000000400000 2023 Nov 14 22:13:20
// stdout: app 100 101
// stdout: syscall:vmlinux:close:return app 100 101 100 0 0
// stdout: 1700000000000410000 2023 Nov 14 22:13:20
// stdout: app 100 101
// stdout:
// stderr: dtq: threads.strace: the log ends while its command is still running
