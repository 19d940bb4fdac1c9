// $target is the trace's first process, unless --target names another.
// run: dtq -q -s target.d -r ../variables/threads.strace
// run: dtq -q -s target.d -r ../variables/threads.strace --target 42
BEGIN
{
	printf("%d\n", $target);
	exit(0);
}
// stdout: 100
// stdout:
// stdout: 42
// stdout:
// stderr: dtq: ../variables/threads.strace: the log ends while its command is still running
// stderr: dtq: ../variables/threads.strace: the log ends while its command is still running
