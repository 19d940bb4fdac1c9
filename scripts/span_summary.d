/*
 * span_summary: the total and the self time of each kind of span.
 *
 * Reads the slices of a Chrome JSON trace, or those that programs mark in ftrace. A slice's self
 * time is what is left without the slices within it, so it shows where the time goes, and the rows
 * are sorted by it. TOTAL includes those, and counts a slice within one of its own name once.
 *
 * Asynchronous spans can overlap, so they have no self time, and get a table of their own.
 *
 * Example: dtq -s span_summary -r trace.json top=10
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortrev
#pragma D parameter category "*" "Only these categories: a name or a glob"
#pragma D parameter top 20 "The most rows of each table; 0 for all"

inline int top = row_limit[$top];

/* By depth: when the open slice began, and the time of the slices that it has held so far. */
self int depth;
self uint64_t entered[int];
self uint64_t inner[int];
/* How many slices of a name are open. */
self int open[string];

int64_t unfinished;

BEGIN
{
	require("span:::");
}

/* Slices of every category count as being within another. */
span:::entry
{
	self->entered[++self->depth] = timestamp;
	self->inner[self->depth] = 0;
}

span:::return
/self->depth > 0/
{
	this->is_slice = 1;
	this->time = timestamp - self->entered[self->depth];
	this->own = this->time - self->inner[self->depth];
	self->inner[--self->depth] += this->time;
}

span:$category::entry
{
	self->open[probefunc]++;
	unfinished++;
}

span:$category::return
/this->is_slice/
{
	@self[probefunc] = sum(this->own);
	@total[probefunc] = sum(--self->open[probefunc] == 0 ? this->time : 0);
	@slices[probefunc] = count();
	@mean[probefunc] = avg(this->time);
	@longest[probefunc] = max(this->time);
	unfinished--;
}

span:$category::begin
{
	unfinished++;
}

span:$category::end
/present(args[0]->duration)/
{
	@async_total[probefunc] = sum(args[0]->duration);
	@async_spans[probefunc] = count();
	@async_longest[probefunc] = max(args[0]->duration);
	unfinished--;
}

END
{
	printf("%9s %8s %6s %8s %8s %8s  %s\n", "COUNT", "SELF", "SHARE", "TOTAL", "MEAN", "MAX",
	    "SLICE");
	this->rows = 0;
	this->all = aggsum(@self);
	for (this->name : @self) {
		if (++this->rows <= top) {
			printf("%9d %8s %6s %8s %8s %8s  %s\n", aggval(@slices[this->name]),
			    format_duration(aggval(@self[this->name])),
			    format_percent(aggval(@self[this->name]), this->all),
			    format_duration(aggval(@total[this->name])),
			    format_duration(aggval(@mean[this->name])),
			    format_duration(aggval(@longest[this->name])), this->name);
		}
	}
	if (this->rows > top) {
		printf("Rows left out: %d. Use top=0 for all.\n", this->rows - top);
	}
}

END
/agglen(@async_total) > 0/
{
	printf("\n%9s %8s %8s %8s  %s\n", "COUNT", "TOTAL", "MEAN", "MAX", "ASYNCHRONOUS SPAN");
	this->rows = 0;
	for (this->name : @async_total) {
		this->total = aggval(@async_total[this->name]);
		this->count = aggval(@async_spans[this->name]);
		if (++this->rows <= top) {
			printf("%9d %8s %8s %8s  %s\n", this->count, format_duration(this->total),
			    format_duration(this->total / this->count),
			    format_duration(aggval(@async_longest[this->name])), this->name);
		}
	}
	if (this->rows > top) {
		printf("Rows left out: %d. Use top=0 for all.\n", this->rows - top);
	}
}

END
/unfinished > 0/
{
	printf("Spans that had not ended when the trace did, and are left out: %d.\n", unfinished);
}
