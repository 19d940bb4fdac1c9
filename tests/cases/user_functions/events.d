// args: -qr ../../traces/shell.strace
// A function sees its caller's event, and what a false constant guards needs nothing of the trace.
function string where()
{
	if (!recorded("cpu"))
		return "somewhere";
	return lltostr(cpu);
}

function void check(int64_t size)
{
	assert(size < 8, "a large write");
}

function void never_called(string format) { printf(format, args->nothing); system("true"); @idle = count(); }

syscall::write:entry /execname == "cat"/ { @[where()] = count(); check(arg2); }
syscall::write:return /execname == "cat"/ { check(arg0); }
// stdout:
// stdout:   somewhere                                                         1
// stderr: dtq: events.d:12:2: assertion `size < 8` failed: a large write (size = 9), in syscall:vmlinux:write:entry at 20944.398129000 s, by cat (pid 15570, tid 15570)
// stderr: dtq: events.d:12:2: assertion `size < 8` failed: a large write (size = 9), in syscall:vmlinux:write:return at 20944.398156000 s, by cat (pid 15570, tid 15570)
// stderr: dtq: ../../traces/shell.strace: line 49: text that is not strace's was taken for the program's own output, in 4 lines
// status: 3
