/*
 * func_latency: how long a process's functions take.
 *
 * For each function, prints its calls and how their time from entry to return is spread, the
 * greatest total first. The time includes that of callees, and of waits. TOTAL counts a recursion
 * once. Choosing functions with `function` adds a histogram of each.
 *
 * Each probe that fires adds a microsecond or more, so this is no measure of tiny functions. A call
 * that a C++ exception ends has no return, and is not timed. Live, this needs root; a recording
 * must have been made with `dtq record -s func_latency`.
 *
 * Example: dtq -s func_latency -c ./app function=malloc module=libc
 */

#pragma D option quiet
#pragma D option aggsortrev
#pragma D parameter function "*" "Only these functions: a name or a glob"
#pragma D parameter module "a.out" "Their file, such as libc; a.out is the program"
#pragma D parameter top 20 "The most rows to print; 0 for all"

inline int top = row_limit[$top];

/* By function, and by how many of its calls are open. */
self int depth[string];
self uint64_t entered[string, int];
/* The time of the calls within it that are of the same function, and so are in the total already. */
self int64_t counted[string, int];
int64_t pending;

pid$target:$module:$function:entry
{
	self->entered[probefunc, ++self->depth[probefunc]] = timestamp;
	pending++;
}

pid$target:$module:$function:return
/self->depth[probefunc] > 0/
{
	this->depth = self->depth[probefunc]--;
	this->time = timestamp - self->entered[probefunc, this->depth];
	self->entered[probefunc, this->depth] = 0;
	pending--;
	@total[probefunc] = sum(this->time - self->counted[probefunc, this->depth]);
	self->counted[probefunc, this->depth] = 0;
	self->counted[probefunc, this->depth - 1] += this->depth > 1 ? this->time : 0;
	@calls[probefunc] = count();
	@mean[probefunc] = avg(this->time);
	@median[probefunc] = percentile(this->time, 50);
	@p99[probefunc] = percentile(this->time, 99);
	@longest[probefunc] = max(this->time);
	if ($function != "*") {
		@spread[probefunc] = quantize(this->time);
	}
}

END
{
	printf("%9s %8s %8s %8s %8s %8s  %s\n", "CALLS", "TOTAL", "MEAN", "MEDIAN", "P99", "MAX",
	    "FUNCTION");
	this->rows = 0;
	for (this->function : @total) {
		if (++this->rows <= top) {
			printf("%9d %8s %8s %8s %8s %8s  %s\n", aggval(@calls[this->function]),
			    format_duration(aggval(@total[this->function])),
			    format_duration(aggval(@mean[this->function])),
			    format_duration(aggval(@median[this->function])),
			    format_duration(aggval(@p99[this->function])),
			    format_duration(aggval(@longest[this->function])), this->function);
		}
	}
	if (this->rows > top) {
		printf("Rows left out: %d. Use top=0 for all.\n", this->rows - top);
	}
	if (pending > 0) {
		printf("Calls that were not seen to return, and are left out: %d.\n", pending);
	}
	if ($function != "*") {
		printa("\n%s, in nanoseconds:\n%@d", @spread);
	}
}
