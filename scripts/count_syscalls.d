/*
 * count_syscalls: who makes the most system calls, and which ones.
 *
 * Every 5 seconds of the trace, and once more for what is left at its end, prints the ten busiest
 * combinations of process, name and call, as calls per second. A log without timestamps gets one
 * table of plain counts.
 *
 * Example: dtq -s count_syscalls -r perf.data
 */

#pragma D option quiet
#pragma D option aggsortrev

inline uint64_t now = recorded("timestamp") ? timestamp : 0;

BEGIN
{
	start = since = now;
	busy = 0;
}

syscall:::entry
{
	@calls[pid, execname, probefunc] = count();
	/* Scaled, so that dividing by nanoseconds gives calls per second. */
	@rate[pid, execname, probefunc] = sum(1000000000);
	busy = 1;
}

tick-5s, END
/recorded("timestamp") && busy && now > since/
{
	trunc(@calls, 10);
	trunc(@rate, 10);
	normalize(@rate, now - since);
	printf("%sFrom %d s to %d.%06d s:\n", since > start ? "\n" : "", (since - start) / 1000000000,
	    (now - start) / 1000000000, (now - start) / 1000 % 1000000);
	printf("%8s  %-16s %-24s %10s %10s\n", "PID", "NAME", "SYSCALL", "CALLS/S", "CALLS");
	printa("%8d  %-16s %-24s %@10d %@10d\n", @rate, @calls);
	trunc(@calls);
	trunc(@rate);
	busy = 0;
}

tick-5s
/recorded("timestamp")/
{
	since = now;
}

/* No time has passed, or none is known, so there is no rate. */
END
/busy/
{
	trunc(@calls, 10);
	trunc(@rate);
	printf("%8s  %-16s %-24s %10s\n", "PID", "NAME", "SYSCALL", "CALLS");
	printa("%8d  %-16s %-24s %@10d\n", @calls);
}
