// A stack that the trace lacks is left out of the output with one warning, but cannot be a key.
// run: dtq -q -s not_recorded.d -r ../probes/files.strace
// run: dtq -q -s not_recorded.d -r frames.strace
// run: dtq -q -n 'syscall:::entry { @[ustack()] = count(); }' -r ../probes/files.strace
// run: dtq -q -n 'syscall:::entry { @[func(caller)] = count(); }' -r frames.strace
syscall:::entry
{
	printf("%d %d", recorded("stack"), recorded("ustack"));
	stack();
	ustack(1);
	if (recorded("ustack")) {
		@[ustack(1)] = count();
	}
	exit(0);
}
