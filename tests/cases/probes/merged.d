// Several traces are merged by time.
// args: -q -r family.strace -r files.strace
syscall::close:entry, syscall::exit_group:entry
{
	printf("%5d us %s %s\n", timestamp / 1000 % 1000000, execname, probefunc);
}
// stdout:  5000 us cat close
// stdout:  5500 us make close
// stdout:  6000 us cat exit_group
// stdout:  9500 us make close
// stdout: 10500 us make exit_group
// stdout: 12500 us sh close
// stdout:
// stderr: dtq: family.strace: the log ends while its command is still running
