/*
 * syscall_latency: how long system calls take.
 *
 * For each call, prints the total time from entry to return and how that is spread, the greatest
 * total first. Time spent waiting counts, so futex and poll often lead; syscall_time tells waiting
 * from working. Choosing calls with `call` adds a histogram of each.
 *
 * Needs the times of entries and returns: for strace, -ttt -T.
 *
 * Example: dtq -s syscall_latency -c ./app call=read
 */

#pragma D option quiet
#pragma D option aggsortrev
#pragma D parameter call "*" "Only these calls: a name or a glob"
#pragma D parameter name "" "Only threads of this name"
#pragma D parameter top 20 "The most rows to print; 0 for all"

self uint64_t entered;
self int is_in_call;

function void measure(int64_t time)
{
	@total[probefunc] = sum(time);
	@calls[probefunc] = count();
	@median[probefunc] = percentile(time, 50);
	@p99[probefunc] = percentile(time, 99);
	@longest[probefunc] = max(time);
	if ($call != "*") {
		@spread[probefunc] = quantize(time);
	}
}

function void show(string call)
{
	int64_t calls = aggval(@calls[call]);
	int64_t total = aggval(@total[call]);

	row("call_latency", "SYSCALL", call, "CALLS", calls, "TOTAL", as_duration(total),
	    "SHARE", as_percent(total, aggsum(@total)), "MEAN", as_duration(total / calls),
	    "MEDIAN", as_duration(aggval(@median[call])), "P99", as_duration(aggval(@p99[call])),
	    "MAX", as_duration(aggval(@longest[call])));
}

syscall::$call:entry
/is_named[$name]/
{
	self->entered = timestamp;
	self->is_in_call = 1;
}

/* No call takes no time. Taking one that seems to for a measurement would spoil the figures. */
syscall::$call:return
/self->is_in_call/
{
	self->is_in_call = 0;
	if (timestamp == self->entered) {
		@untimed = count();
	} else {
		measure(timestamp - self->entered);
	}
}

END
{
	this->rank = 0;
	for (this->call : @total) {
		if (++this->rank <= row_limit[$top]) {
			show(this->call);
		}
	}
	print_rows_left_out(agglen(@total), $top);
	if (aggval(@untimed) > 0) {
		printf("Calls that seem to take no time, and are left out: %d. strace needs -T.\n",
		    aggval(@untimed));
		trunc(@untimed);
	}
	if ($call != "*") {
		printa("\n%s, in nanoseconds:\n%@d", @spread);
	} else {
		trunc(@spread);
	}
}
