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

inline int top = row_limit[$top];

self uint64_t entered;
self int is_in_call;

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
	this->time = timestamp - self->entered;
	self->is_in_call = 0;
	if (this->time == 0) {
		@untimed = count();
	} else {
		@total[probefunc] = sum(this->time);
		@calls[probefunc] = count();
		@median[probefunc] = percentile(this->time, 50);
		@p99[probefunc] = percentile(this->time, 99);
		@longest[probefunc] = max(this->time);
		if ($call != "*") {
			@spread[probefunc] = quantize(this->time);
		}
	}
}

END
{
	printf("%-20s %9s %8s %6s %8s %8s %8s %8s\n", "SYSCALL", "CALLS", "TOTAL", "SHARE", "MEAN",
	    "MEDIAN", "P99", "MAX");
	this->rows = 0;
	this->all = aggsum(@total);
	for (this->call : @total) {
		this->total = aggval(@total[this->call]);
		this->calls = aggval(@calls[this->call]);
		if (++this->rows <= top) {
			printf("%-20s %9d %8s %6s %8s %8s %8s %8s\n", this->call, this->calls,
			    format_duration(this->total), format_percent(this->total, this->all),
			    format_duration(this->total / this->calls),
			    format_duration(aggval(@median[this->call])),
			    format_duration(aggval(@p99[this->call])),
			    format_duration(aggval(@longest[this->call])));
		}
	}
	if (this->rows > top) {
		printf("Rows left out: %d. Use top=0 for all.\n", this->rows - top);
	}
	if (aggval(@untimed) > 0) {
		printf("Calls that seem to take no time, and are left out: %d. strace needs -T.\n",
		    aggval(@untimed));
		trunc(@untimed);
	}
	if ($call != "*") {
		printa("\n%s, in nanoseconds:\n%@d", @spread);
	}
}
