// What the recording's script did not need is refused, and never reads as 0.
// run: ask() { dtq record -o - -q -s not_recorded.d -r first.strace 2>/dev/null | dtq -q -r - -n "$1"; }
// run: ask 'syscall::write:entry { trace(arg2); }'
// run: ask 'syscall::write:entry { trace(arg0); }'
// run: ask 'syscall::write:entry, syscall::close:entry { trace(arg0); }'
// run: ask 'syscall::write:entry { trace(ppid); }'
// run: ask 'syscall::write:entry { trace(copyinstr(arg2)); }'
// run: ask 'syscall::openat:entry { trace(1); }'
// run: ask 'syscall::fsync:entry { trace(1); }'
// run: ask 'syscall:::entry { trace(probefunc); }'
// run: dtq record -o - -q -s not_recorded.d -r first.strace 2>/dev/null | dtq -q -r - -r second.strace -n 'syscall::clone:entry { trace(pid); }'
syscall::write:entry, syscall::fsync:entry
{
	size = arg2;
}

syscall::close:entry
{
	last = arg0;
}
// stdout: 2
// stdout:
// stdout: writeclose
// stdout: 200
// stderr: dtq: error: standard input does not hold `arg0` for `syscall::write:entry`; it has only what its script needed; record again with a script that uses this
// stderr: dtq: error: standard input does not hold `arg0` for `syscall::write:entry`; it has only what its script needed; record again with a script that uses this
// stderr: <command line>:1:30: error: this dtq recording does not hold `ppid` for these probes
// stderr:     1 | syscall::write:entry { trace(ppid); }
// stderr:       |                              ^~~~
// stderr:       = it has only what its script needed; record again with a script that uses this
// stderr: <command line>:1:30: error: this dtq recording does not hold the process's memory for these probes
// stderr:     1 | syscall::write:entry { trace(copyinstr(arg2)); }
// stderr:       |                              ^~~~~~~~~~~~~~~
// stderr:       = it has only what its script needed; record again with a script that uses this
// stderr: <command line>:1:1: error: `syscall::openat:entry` matches no probe in this dtq recording
// stderr:     1 | syscall::openat:entry { trace(1); }
// stderr:       | ^~~~~~~~~~~~~~~~~~~~~
// stderr:       = it has only what its script needed; record again with a script that uses this; `dtq -l` lists a trace's probes, and -Z lets a description match none
// stderr: dtq: `syscall::fsync:entry` never fired
// stderr: dtq: standard input was not recorded with every probe that `syscall:::entry` would match; `dtq -l` lists its probes
// stderr: dtq: standard input was not recorded with every probe that `syscall::clone:entry` would match; `dtq -l` lists its probes
