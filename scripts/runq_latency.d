/*
 * runq_latency: how long threads that are ready wait for a CPU.
 *
 * A wait begins when a thread is created, woken or preempted, and ends when it runs. Long waits
 * mean too few CPUs, or threads that are pinned badly. Prints each wait longer than the threshold,
 * then a table by name, and a histogram in microseconds.
 *
 * Wakeups need root. Without them only the waits after a preemption are measured.
 *
 * Example: dtq -s runq_latency -c 'make -j32' threshold=20ms
 */

#pragma D option quiet
#pragma D option aggsortrev
#pragma D parameter threshold 100ms "Waits longer than this are printed"
#pragma D parameter top 20 "The most names, by their total wait; 0 for all"

inline int top = row_limit[$top];
inline int has_wakeups = recorded("sched:::enqueue");

uint64_t queued[int];
int unmeasured;

BEGIN
{
	began = timestamp;
}

/* This fires in the waker, which may be a task that is not traced. */
sched:::enqueue
/has_wakeups && !queued[args[0]->pr_lwpid]/
{
	queued[args[0]->pr_lwpid] = timestamp;
}

/* A thread may be woken while it is still running, and then waits for nothing. */
sched:::preempt, sched:::sleep
{
	queued[tid] = probename == "preempt" ? timestamp : 0;
}

proc:::lwp-exit
/recorded("proc:::lwp-exit")/
{
	queued[tid] = 0;
}

sched:::on-cpu
/tid != 0 && !queued[tid]/
{
	unmeasured++;
}

sched:::on-cpu
/tid != 0 && queued[tid]/
{
	this->wait = timestamp - queued[tid];
	queued[tid] = 0;
	@total[execname] = sum(this->wait);
	@waits[execname] = count();
	@median[execname] = percentile(this->wait, 50);
	@tail[execname] = percentile(this->wait, 99);
	@longest[execname] = max(this->wait);
	@histogram["microseconds"] = quantize(this->wait / 1000);
	if (this->wait > $threshold) {
		printf("%12s  %s %d waited %s\n", format_quotient(timestamp - began, 1000000000, 6),
		    execname, tid, format_duration(this->wait));
	}
}

END
{
	printf("%-16s %9s %9s %9s %9s %9s %9s\n", "NAME", "WAITS", "TOTAL", "MEAN", "MEDIAN", "P99",
	    "MAX");
	this->row = 0;
	for (this->name : @total) {
		if (++this->row <= top) {
			printf("%-16s %9d %9s %9s %9s %9s %9s\n", this->name, aggval(@waits[this->name]),
			    format_duration(aggval(@total[this->name])),
			    format_duration(aggval(@total[this->name]) / aggval(@waits[this->name])),
			    format_duration(aggval(@median[this->name])),
			    format_duration(aggval(@tail[this->name])),
			    format_duration(aggval(@longest[this->name])));
		}
	}
	if (this->row > top) {
		printf("... and %d more\n", this->row - top);
	}
	if (!has_wakeups) {
		printf("Not recorded: wakeups, so only waits after a preemption are measured.\n");
	}
	if (unmeasured) {
		printf("Dispatches whose wait began unseen, and which are left out: %d\n", unmeasured);
	}
	printa(@histogram);
}
