// run: dtq -qs events.d -r ../../traces/shell.strace --format json 2>/dev/null | cut -d, -f1-7
// A function sees its caller's event, and what a false constant guards needs nothing of the trace.
function string where()
{
	if (!recorded("cpu"))
		return "somewhere";
	return lltostr(cpu);
}

// This is one assertion, wherever it is called from.
function void check(int64_t size)
{
	assert(size < 8, "a large write");
}

function void never_called(string format) { printf(format, args->nothing); system("true"); @idle = count(); }

syscall::write:entry /execname == "cat"/ { @[where()] = count(); check(arg2); }
syscall::write:return /execname == "cat"/ { check(arg0); }
// stdout: {"type":"header","version":1}
// stdout: {"type":"aggregation","timestamp":20944400042000,"name":"","function":"count","keys":["somewhere"],"value":1}
// stdout: {"type":"assertion","file":"events.d","line":13,"column":2,"condition":"size < 8","checked":2,"failed":2
// stdout: {"type":"end"}
