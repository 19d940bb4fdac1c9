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

inline int latency_is_wait =
    strstr(probefunc, "sleep") != NULL || strstr(probefunc, "wait") != NULL ||
    strstr(probefunc, "poll") != NULL || strstr(probefunc, "select") != NULL ||
    strstr(probefunc, "futex") != NULL || strstr(probefunc, "accept") != NULL ||
    strstr(probefunc, "suspend") != NULL || probefunc == "pause" || probefunc == "vfork" ||
    probefunc == "restart_syscall";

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
/agglen(@latency) > 0/
{
	this->latency_rank = $out_of == 100 ? lltostr($percentile) :
	    strjoin(strjoin(lltostr($percentile), "/"), lltostr($out_of));
	printf("%-24s %10s\n", "SYSCALL", strjoin(strjoin("P", this->latency_rank), " NS"));
	printa("%-24s %@10d\n", @latency);
	for (this->latency_call : @latency) {
		this->latency = aggval(@latency[this->latency_call]);
		if (this->latency > $max_latency) {
			assert(0, "p%s of %s is %s, over the budget of %s", this->latency_rank,
			    this->latency_call, format_duration(this->latency), format_duration($max_latency));
		}
	}
}
