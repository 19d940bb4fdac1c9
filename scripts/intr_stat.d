/*
 * intr_stat: each interrupt handler's rate and time, on each CPU.
 *
 * After each interval, prints the handlers that ran, with the costliest first. AT is the
 * interval's end. A handler's time leaves out the handlers that interrupted it, and counts in the
 * interval in which it returns. With -c or -p, only the interrupts that the traced threads suffered
 * are seen.
 *
 * Example: dtq -s intr_stat -r trace.dat interval=1s
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortrev
#pragma D parameter interval 5s "The length of an interval"

inline int has_hard = recorded("intr:hard::entry");
inline int has_vectors = recorded("intr:vector::entry");
inline int has_soft = recorded("intr:soft::entry");
inline int is_timed = probemod == "soft" ? recorded("intr:soft::return") :
    probemod == "hard" ? recorded("intr:hard::return") : recorded("intr:vector::return");

/* The handlers that are running, from the outermost. */
self int depth;
self string handler[int];
self uint64_t entered[int], nested[int];

BEGIN
{
	require("intr:::entry");
	began = since = timestamp;
}

intr:::entry
{
	@counts[cpu, probemod, probefunc] = count();
	@time[cpu, probemod, probefunc] = sum(0);
}

intr:::entry
/is_timed/
{
	self->handler[++self->depth] = probefunc;
	self->entered[self->depth] = timestamp;
	self->nested[self->depth] = 0;
}

/* An entry or a return is missing, so the times of the open handlers cannot be known. */
intr:::return
/self->handler[self->depth] != probefunc/
{
	self->depth = 0;
	unpaired++;
}

intr:::return
/self->depth/
{
	this->elapsed = timestamp - self->entered[self->depth];
	this->own = this->elapsed - self->nested[self->depth];
	self->handler[self->depth--] = NULL;
	self->nested[self->depth] += this->elapsed;
	@time[cpu, probemod, probefunc] = sum(this->own);
	@timed[cpu, probemod, probefunc] = count();
	@longest[cpu, probemod, probefunc] = max(this->own);
}

function void print_handler(int processor, string kind, string name)
{
	int64_t calls = aggval(@counts[processor, kind, name]);
	int64_t timed = aggval(@timed[processor, kind, name]);
	int64_t time = aggval(@time[processor, kind, name]);
	int64_t length = timestamp - since;
	row("interrupts", "AT", as_seconds(timestamp - began, 3), "CPU", as_key(processor),
	    "KIND", kind, "HANDLER", name, "COUNT", calls,
	    "PER S", length ? as_decimal(calls * 1e9 / length, 0) : NULL,
	    "TIME", timed ? as_duration(time) : NULL,
	    "OF CPU", timed ? as_percent(time, length, 2) : NULL,
	    "MEAN", timed ? as_duration(time / timed) : NULL,
	    "MAX", timed ? as_duration(aggval(@longest[processor, kind, name])) : NULL);
}

tick-$interval, END
{
	for (this->cpu, this->kind, this->name : @time) {
		print_handler(this->cpu, this->kind, this->name);
		has_rows = 1;
	}
	trunc(@counts);
	trunc(@time);
	trunc(@timed);
	trunc(@longest);
	since = timestamp;
}

END
{
	if (!has_rows) {
		printf("No interrupt began.\n");
	}
	if (unpaired) {
		printf("Returns without their entry, whose time is left out: %d\n", unpaired);
	}
	if (!has_hard || !has_vectors || !has_soft) {
		printf("Not recorded:%s%s%s\n", has_hard ? "" : " hard", has_vectors ? "" : " vector",
		    has_soft ? "" : " soft");
	}
}
