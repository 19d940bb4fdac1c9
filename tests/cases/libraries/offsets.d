// Copies of a descriptor share its offset. Where the trace cannot tell, it is -1.
// args: -q -r offsets.strace
syscall::*read*:entry, syscall::write:entry, syscall::lseek:entry
{
	printf("%s %s at %d\n", probefunc, fds[arg0].fi_name, fds[arg0].fi_offset);
}
// stdout: write data at 0
// stdout: pread64 data at 6
// stdout: read data at 6
// stdout: read data at 9
// stdout: lseek data at 9
// stdout: lseek data at -1
// stdout: write log at 0
// stdout: write log at -1
// stdout: read data at 0
// stdout:
