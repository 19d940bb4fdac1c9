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
/* The time of the calls within it that are of the same function, and so are in the total. */
self int64_t counted[string, int];
int64_t pending;

function void end_call(string name, int depth)
{
	int64_t time = timestamp - self->entered[name, depth];
	@total[name] = sum(time - self->counted[name, depth]);
	@calls[name] = count();
	@mean[name] = avg(time);
	@median[name] = percentile(time, 50);
	@p99[name] = percentile(time, 99);
	@longest[name] = max(time);
	if ($function != "*") {
		@spread[name] = quantize(time);
	}
	self->entered[name, depth] = self->counted[name, depth] = 0;
	self->counted[name, depth - 1] += depth > 1 ? time : 0;
}

function void print_latency(string name)
{
	row("functions", "CALLS", aggval(@calls[name]), "TOTAL", as_duration(aggval(@total[name])),
	    "MEAN", as_duration(aggval(@mean[name])), "MEDIAN", as_duration(aggval(@median[name])),
	    "P99", as_duration(aggval(@p99[name])), "MAX", as_duration(aggval(@longest[name])),
	    "FUNCTION", name);
}

pid$target:$module:$function:entry
{
	self->entered[probefunc, ++self->depth[probefunc]] = timestamp;
	pending++;
}

pid$target:$module:$function:return
/self->depth[probefunc] > 0/
{
	end_call(probefunc, self->depth[probefunc]--);
	pending--;
}

END
{
	this->rows = 0;
	for (this->name : @total) {
		if (++this->rows <= top) {
			print_latency(this->name);
		}
	}
	print_rows_left_out(this->rows, top);
	if (this->rows == 0) {
		printf("No call returned.\n");
	}
	if (pending > 0) {
		printf("Calls that were not seen to return, and are left out: %d.\n", pending);
	}
	if ($function != "*") {
		printa("\n%s, in nanoseconds:\n%@d", @spread);
	} else {
		trunc(@spread);
	}
}
