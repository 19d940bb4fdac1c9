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
// stdout: 0 0
// stdout: 0 1
// stdout:               libc.so.6`write+0x14
// stdout:
// stdout:
// stdout:               libc.so.6`write+0x14
// stdout:                 1
// stderr: not_recorded.d:9:2: warning: stacks are left out where this strace log does not hold them
// stderr:     9 |  stack();
// stderr:       |  ^~~~~~~
// stderr:       = kernel stacks take `perf record -g`, or live tracing; record with `strace -k`
// stderr: not_recorded.d:9:2: warning: kernel stacks are left out where this strace log does not hold them
// stderr:     9 |  stack();
// stderr:       |  ^~~~~~~
// stderr:       = kernel stacks take `perf record -g`, or live tracing
// stderr: <command line>:1:21: error: this strace log does not hold user stacks for these probes
// stderr:     1 | syscall:::entry { @[ustack()] = count(); }
// stderr:       |                     ^~~~~~~~
// stderr:       = record with `strace -k`
// stderr: <command line>:1:26: error: this strace log does not hold kernel stacks for these probes
// stderr:     1 | syscall:::entry { @[func(caller)] = count(); }
// stderr:       |                          ^~~~~~
// stderr:       = kernel stacks take `perf record -g`, or live tracing
// status: 1
