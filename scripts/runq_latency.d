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

function void count_wait(int64_t wait)
{
	@total[execname] = sum(wait);
	@waits[execname] = count();
	@median[execname] = percentile(wait, 50);
	@tail[execname] = percentile(wait, 99);
	@longest[execname] = max(wait);
	@histogram["microseconds"] = quantize(wait / 1000);
	if (wait > $threshold) {
		row("runq_waits", "AT", as_seconds(timestamp - began), "NAME", execname,
		    "TID", as_key(tid), "WAITED", as_duration(wait));
	}
}

sched:::on-cpu
/tid != 0/
{
	if (queued[tid]) {
		count_wait(timestamp - queued[tid]);
		queued[tid] = 0;
	} else {
		unmeasured++;
	}
}

function void print_name(string name)
{
	row("runq", "NAME", name, "WAITS", aggval(@waits[name]),
	    "TOTAL", as_duration(aggval(@total[name])),
	    "MEAN", as_duration(aggval(@total[name]) / aggval(@waits[name])),
	    "MEDIAN", as_duration(aggval(@median[name])), "P99", as_duration(aggval(@tail[name])),
	    "MAX", as_duration(aggval(@longest[name])));
}

END
{
	this->rows = 0;
	for (this->name : @total) {
		if (++this->rows <= top) {
			print_name(this->name);
		}
	}
	print_rows_left_out(this->rows, top);
	if (this->rows == 0) {
		printf("No wait was seen.\n");
	}
	if (!has_wakeups) {
		printf("Not recorded: wakeups, so only waits after a preemption are measured.\n");
	}
	if (unmeasured) {
		printf("Dispatches whose wait began unseen, and which are left out: %d\n", unmeasured);
	}
	printa(@histogram);
}
