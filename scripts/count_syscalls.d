/*
 * count_syscalls: who makes the most system calls, and which ones.
 *
 * After each interval of the trace, and once more for what is left at its end, prints the busiest
 * combinations of process, name and call, as calls per second. A log without timestamps gets one
 * table of plain counts, and so do all the traces of --each together.
 *
 * Example: dtq -s count_syscalls -r perf.data interval=1s
 */

#pragma D option quiet
#pragma D option aggsortrev
#pragma D parameter interval 5s "The time that each table covers"
#pragma D parameter top 10 "The most rows of each table; 0 for all"
#pragma D parameter name "" "Only threads of this name"
#pragma D parameter call "*" "Only these calls: a name or a glob"

inline int top = row_limit[$top];
inline int has_rates = recorded("timestamp") && !in_parts;
inline uint64_t now = has_rates ? timestamp : 0;

BEGIN
{
	start = since = now;
	busy = 0;
}

syscall::$call:entry
/is_named[$name]/
{
	@calls[pid, execname, probefunc] = count();
	/* Scaled, so that dividing by nanoseconds gives calls per second. */
	@rate[pid, execname, probefunc] = sum(1000000000);
	busy = 1;
}

tick-$interval, END
/has_rates && busy && now > since/
{
	trunc(@calls, top);
	trunc(@rate, top);
	normalize(@rate, now - since);
	printf("%sFrom %s s to %d.%06d s:\n", since > start ? "\n" : "",
	    format_quotient(since - start, 1000000000, $interval % 1000000000 == 0 ? 0 : 6),
	    (now - start) / 1000000000, (now - start) / 1000 % 1000000);
	printf("%8s  %-16s %-24s %10s %10s\n", "PID", "NAME", "SYSCALL", "CALLS/S", "CALLS");
	printa("%8d  %-16s %-24s %@10d %@10d\n", @rate, @calls);
	trunc(@calls);
	trunc(@rate);
	busy = 0;
}

tick-$interval
/has_rates/
{
	since = now;
}

/* No time has passed, or none is known, so there is no rate. */
END
/agglen(@calls) > 0/
{
	trunc(@calls, top);
	trunc(@rate);
	printf("%8s  %-16s %-24s %10s\n", "PID", "NAME", "SYSCALL", "CALLS");
	printa("%8d  %-16s %-24s %@10d\n", @calls);
}
