/*
 * latency_budget: a check that system calls return in time.
 *
 * Holds a percentile of each call's latency to a budget, and prints it. With timed=*, calls whose
 * purpose is to wait, such as poll and wait4, are left out. A call that never returns has no
 * latency. An strace log needs -T, and -ttt or the like.
 *
 * Example: dtq check -s latency_budget -c ./app timed=fsync percentile=95 max_latency=20ms
 */

#pragma D option quiet
#pragma D parameter max_latency 10ms "The budget"
#pragma D parameter timed "*" "The calls that are timed: a name, or a glob"
#pragma D parameter percentile 99 "The share of calls, in percent, that must keep to the budget"
#pragma D parameter out_of 100 "For a finer share: percentile=999 out_of=1000 is the 99.9th"

inline int latency_is_wait = matches(probefunc,
    "sleep|wait|poll|select|futex|accept|suspend|^(pause|vfork|restart_syscall)$");

/* A trace's clock may begin at 0, which would read as "not set". */
syscall::$timed:entry
/$timed != "*" || !latency_is_wait/
{
	self->latency_start = timestamp + 1;
}

syscall::$timed:return
/self->latency_start/
{
	@latency[probefunc] = percentile(timestamp + 1 - self->latency_start, $percentile, $out_of);
	self->latency_start = 0;
}

END
{
	for (this->latency_call : @latency) {
		this->latency = aggval(@latency[this->latency_call]);
		row("latency", "SYSCALL", this->latency_call,
		    $out_of == 100 ? "P" $$percentile : "P" $$percentile "/" $$out_of,
		    as_duration(this->latency));
		if (this->latency > $max_latency) {
			assert(0, "a call is too slow: p%s of %s is %s, over the budget of %s",
			    $out_of == 100 ? $$percentile : $$percentile "/" $$out_of, this->latency_call,
			    format_duration(this->latency), format_duration($max_latency));
		}
	}
}
