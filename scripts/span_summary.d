/*
 * span_summary: the total and the self time of each kind of span.
 *
 * Reads the slices of Chrome JSON and Perfetto, or those that programs mark in ftrace. A slice's
 * self time is what is left without the slices within it, so it shows where the time goes, and the
 * rows are sorted by it. TOTAL includes those, and counts a slice within one of its own name once.
 * Asynchronous spans get a table of their own. One lies within another if it begins in that one's
 * thread with the same category and id, as clang's headers do. clang's "Total" rows are left out.
 *
 * In OTLP, Jaeger and Zipkin, a span's self time is that during which none of its children runs,
 * and TOTAL is the sum of the durations.
 *
 * Example: dtq -s span_summary -r trace.json top=10
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortrev
#pragma D parameter category "*" "Only these categories or services: a name or a glob"
#pragma D parameter top 20 "The most rows of each table; 0 for all"

inline int top = row_limit[$top];
inline int has_parents = recorded("args[0]->parent", "span:::end");
inline int is_clang_total =
    recorded("span::Total?ExecuteCompiler:entry") && startswith(probefunc, "Total ");

/*
 * By depth: when the open slice began, the time of the slices that it has held so far, and what
 * `counted` was then.
 */
self int depth;
self uint64_t entered[int];
self uint64_t inner[int];
self uint64_t counted_before[int];
/* By name: how many slices are open, and the time that has gone into TOTAL since the first was. */
self int open[string];
self uint64_t counted[string];

/*
 * The open asynchronous spans of one nest form a list, of which the latest has the time. By serial:
 * a span's nest, its neighbours, and the same as for a slice.
 */
int64_t latest[string];
string nest[int64_t];
int64_t earlier[int64_t], later[int64_t];
int64_t began[int64_t], held[int64_t], nest_counted_before[int64_t];
int nest_open[string, string];
int64_t nest_counted[string, string];

/*
 * By serial: how many of a span's children are running, and the self time that it has if that stays
 * so until its end. Where clocks disagree, a child can run before its parent does.
 */
int running[int64_t];
int64_t own[int64_t];
uint64_t ends[int64_t];

int64_t unfinished;

BEGIN
{
	require("span:::");
}

/* Slices of every category count as being within another. */
span:::entry
/!is_clang_total/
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
/!is_clang_total/
{
	self->counted_before[self->depth] = self->counted[probefunc];
	self->open[probefunc]++;
	unfinished++;
}

span:$category::return
/this->is_slice/
{
	this->fresh = this->time - (self->counted[probefunc] - self->counted_before[self->depth + 1]);
	self->counted[probefunc] = --self->open[probefunc] ? self->counted[probefunc] + this->fresh : 0;
	@self[probefunc] = sum(this->own);
	@total[probefunc] = sum(this->fresh);
	@slices[probefunc] = count();
	@mean[probefunc] = avg(this->time);
	@longest[probefunc] = max(this->time);
	unfinished--;
}

span:$category::begin
{
	unfinished++;
}

function int64_t time_left(int64_t span)
{
	return ends[span] ? ends[span] - timestamp : 0;
}

/* A child that never ends takes nothing from its parent. */
span:::begin
/has_parents && present(args[0]->duration)/
{
	ends[args[0]->serial] = timestamp + args[0]->duration;
	own[args[0]->serial] = running[args[0]->serial] ? 0 : args[0]->duration;
	if (args[0]->parent && running[args[0]->parent]++ == 0) {
		own[args[0]->parent] -= time_left(args[0]->parent);
	}
}

span:::end
/has_parents/
{
	this->own = own[args[0]->serial];
	own[args[0]->serial] = ends[args[0]->serial] = 0;
	if (args[0]->parent && --running[args[0]->parent] == 0) {
		own[args[0]->parent] += time_left(args[0]->parent);
	}
}

span:$category::end
/has_parents/
{
	@span_self[probemod, probefunc] = sum(this->own);
	@span_total[probemod, probefunc] = sum(args[0]->duration);
	@spans[probemod, probefunc] = count();
	@span_failures[probemod, probefunc] = sum(args[0]->failed);
	@span_longest[probemod, probefunc] = max(args[0]->duration);
	unfinished--;
}

function void join_nest(int64_t span, string key)
{
	nest[span] = key;
	began[span] = timestamp;
	earlier[span] = latest[key];
	later[earlier[span]] = latest[key] = span;
	nest_open[key, probefunc]++;
	nest_counted_before[span] = nest_counted[key, probefunc];
}

/* One that is outlasted by a later one has the time only until that begins. */
function void leave_nest(int64_t span, string key)
{
	int64_t outer = earlier[span], next = later[span], counted = nest_counted[key, probefunc];
	int64_t taken = (next ? began[next] : timestamp) - began[span];
	int64_t fresh = timestamp - began[span] - (counted - nest_counted_before[span]);

	@async_self[probefunc] = sum(taken - held[span]);
	@async_total[probefunc] = sum(fresh);
	nest_counted[key, probefunc] = --nest_open[key, probefunc] ? counted + fresh : 0;
	held[outer] += taken;
	later[outer] = next;
	if (next) {
		earlier[next] = outer;
	} else {
		latest[key] = outer;
	}
	nest[span] = NULL;
	earlier[span] = later[span] = began[span] = held[span] = nest_counted_before[span] = 0;
}

span:$category::begin
/!has_parents/
{
	this->thread = lltostr((int64_t)pid << 32 | tid);
	join_nest(args[0]->serial, args[0]->id == "" ? lltostr(args[0]->serial) :
	    strjoin(strjoin(this->thread, " "), strjoin(strjoin(probemod, " "), args[0]->id)));
}

span:$category::end
/!has_parents && present(args[0]->duration)/
{
	this->time = args[0]->duration;
	leave_nest(args[0]->serial, nest[args[0]->serial]);
	@async_mean[probefunc] = avg(this->time);
	@async_spans[probefunc] = count();
	@async_longest[probefunc] = max(this->time);
	unfinished--;
}

function void print_slices()
{
	int64_t all = aggsum(@self), rows;
	string name;
	for (name : @self) {
		if (++rows <= top) {
			row("slices", "COUNT", aggval(@slices[name]), "SELF", as_duration(aggval(@self[name])),
			    "SHARE", as_percent(aggval(@self[name]), all),
			    "TOTAL", as_duration(aggval(@total[name])),
			    "MEAN", as_duration(aggval(@mean[name])),
			    "MAX", as_duration(aggval(@longest[name])), "SLICE", name);
		}
	}
	print_rows_left_out(rows, top);
}

function void print_spans()
{
	int64_t all = aggsum(@span_self), rows;
	string service, name;
	for (service, name : @span_self) {
		int64_t time = aggval(@span_self[service, name]), spans = aggval(@spans[service, name]);
		int64_t total = aggval(@span_total[service, name]);
		if (++rows <= top) {
			row("spans", "COUNT", spans, "FAILED", aggval(@span_failures[service, name]),
			    "SELF", as_duration(time), "SHARE", as_percent(time, all),
			    "TOTAL", as_duration(total), "MEAN", as_duration(total / spans),
			    "MAX", as_duration(aggval(@span_longest[service, name])),
			    "SERVICE", service, "SPAN", name);
		}
	}
	print_rows_left_out(rows, top);
}

function void print_async_spans()
{
	int64_t rows;
	string name;
	for (name : @async_total) {
		if (++rows <= top) {
			row("async_spans", "COUNT", aggval(@async_spans[name]),
			    "SELF", as_duration(aggval(@async_self[name])),
			    "TOTAL", as_duration(aggval(@async_total[name])),
			    "MEAN", as_duration(aggval(@async_mean[name])),
			    "MAX", as_duration(aggval(@async_longest[name])), "ASYNCHRONOUS SPAN", name);
		}
	}
	print_rows_left_out(rows, top);
}

END
{
	print_slices();
	if (agglen(@self) > top && agglen(@span_self) + agglen(@async_total) > 0) {
		printf("\n");
	}
	if (has_parents) {
		print_spans();
	} else {
		print_async_spans();
	}
	if (agglen(@self) + agglen(@span_self) + agglen(@async_total) == 0) {
		printf("No span ended.\n");
	}
	if (unfinished > 0) {
		printf("Spans that had not ended when the trace did, and are left out: %d.\n", unfinished);
	}
}
