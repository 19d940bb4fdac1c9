/*
 * count_syscalls: who makes the most system calls, and which ones.
 *
 * After each interval of the trace, and once more for what is left at its end, prints the busiest
 * combinations of process, name and call, as calls per second. TIME is the interval's end. A log
 * without timestamps gets one table of plain counts, and so do all the traces of --each together.
 *
 * Example: dtq -s count_syscalls -r perf.data interval=1s
 */

#pragma D option quiet
#pragma D option aggsortrev
#pragma D parameter interval 5s "The time that each table covers"
#pragma D parameter top 10 "The most rows of each table; 0 for all"
#pragma D parameter name "" "Only threads of this name"
#pragma D parameter call "*" "Only these calls: a name or a glob"

inline int has_rates = recorded("timestamp") && !in_parts;

uint64_t start, since;

function void show_busiest()
{
	int64_t rank = 0;

	for (this->pid, this->name, this->call : @calls) {
		if (++rank <= row_limit[$top]) {
			int64_t calls = aggval(@calls[this->pid, this->name, this->call]);

			row("call_rates", "PID", as_key(this->pid), "NAME", this->name, "SYSCALL", this->call,
			    has_rates ? "CALLS/S" : NULL,
			    timestamp > since ? as_decimal(calls * 1e9 / (timestamp - since), 0) : NULL,
			    "CALLS", calls, has_rates ? "TIME" : NULL, as_seconds(timestamp - start));
		}
	}
	/* A baseline of this script is about the counts, which do not vary with the time. */
	trunc(@calls, row_limit[$top]);
	printa("", @calls);
}

BEGIN
/has_rates/
{
	start = since = timestamp;
}

syscall::$call:entry
/is_named[$name]/
{
	@calls[pid, execname, probefunc] = count();
}

tick-$interval, END
/has_rates/
{
	if (agglen(@calls) > 0) {
		printf("%sFrom %.*f s to %.6f s:\n", since > start ? "\n" : "",
		    $interval % 1000000000 == 0 ? 0 : 6, (since - start) / 1e9, (timestamp - start) / 1e9);
		show_busiest();
		trunc(@calls);
	}
	since = timestamp;
}

END
/!has_rates/
{
	show_busiest();
}
