/*
 * intr_stat: each interrupt handler's rate and time, on each CPU.
 *
 * Prints a table for each interval in which there were interrupts, with the costliest first. A
 * handler's time leaves out the handlers that interrupted it, and counts in the interval in which
 * it returns. With -c or -p, only the interrupts that the traced threads suffered are seen.
 *
 * Example: dtq -s intr_stat -r trace.dat interval=1s
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortrev
#pragma D parameter interval 5s "The time between tables"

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

tick-$interval, END
/agglen(@time) > 0/
{
	printf("%sFrom %s to %s\n", tables++ ? "\n" : "", format_duration(since - began),
	    format_duration(timestamp - began));
	printf("%4s  %-6s %-24s %9s %9s %8s %8s %8s %8s\n", "CPU", "KIND", "HANDLER", "COUNT", "PER S",
	    "TIME", "OF CPU", "MEAN", "MAX");
	for (this->cpu, this->kind, this->name : @time) {
		this->count = aggval(@counts[this->cpu, this->kind, this->name]);
		this->timed = aggval(@timed[this->cpu, this->kind, this->name]);
		this->time = aggval(@time[this->cpu, this->kind, this->name]);
		printf("%4d  %-6s %-24s %9d %9s %8s %8s %8s %8s\n", this->cpu, this->kind, this->name,
		    this->count, format_quotient(this->count * 1000000000, timestamp - since, 0),
		    this->timed ? format_duration(this->time) : "-",
		    format_percent(this->time, this->timed ? timestamp - since : 0, 2),
		    this->timed ? format_duration(this->time / this->timed) : "-",
		    this->timed ? format_duration(aggval(@longest[this->cpu, this->kind, this->name])) :
		    "-");
	}
	trunc(@counts);
	trunc(@time);
	trunc(@timed);
	trunc(@longest);
}

tick-$interval
{
	since = timestamp;
}

END
{
	if (!tables) {
		printf("No interrupt began.\n");
	}
	if (unpaired) {
		printf("Returns without their entry, whose time is left out: %d\n", unpaired);
	}
	if (!recorded("intr:hard::entry") || !recorded("intr:vector::entry") ||
	    !recorded("intr:soft::entry")) {
		printf("Not recorded:%s%s%s\n", recorded("intr:hard::entry") ? "" : " hard",
		    recorded("intr:vector::entry") ? "" : " vector",
		    recorded("intr:soft::entry") ? "" : " soft");
	}
}
