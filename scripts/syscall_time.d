/*
 * syscall_time: a system call's time on and off the CPU, and its long waits.
 *
 * A call is slow because it computes, because it waits once for long, or because it waits often.
 * Each wait longer than the threshold is printed with the stack at which the thread left the CPU,
 * and each call longer than it with its totals. At the end come the totals for each call, and
 * histograms of the stretches on and off the CPU, in nanoseconds.
 *
 * Example: dtq -s syscall_time -c 'mv big /mnt/other' call='rename*' threshold=5ms
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortrev
#pragma D parameter call "*" "The call's name, or a pattern"
#pragma D parameter threshold 1ms "Waits longer than this show their stack"

inline int has_switches = recorded("sched:::on-cpu") && recorded("sched:::off-cpu");
inline string if_switches[string text] = has_switches ? text : "-";

self string call;
self uint64_t entered, since, off_cpu;
self int waits, is_off, was_preempted;

BEGIN
{
	require("timestamp");
	require("syscall::" $call ":entry");
	require("syscall::" $call ":return");
	began = timestamp;
}

syscall::$call:entry
{
	self->call = probefunc;
	self->entered = self->since = timestamp;
	self->off_cpu = self->waits = self->is_off = 0;
	@entered = count();
	@unswitched = sum(!has_switches);
}

sched:::preempt, sched:::sleep
/has_switches && self->call != NULL/
{
	self->was_preempted = probename == "preempt";
}

sched:::off-cpu
/has_switches && self->call != NULL/
{
	@lost_switches = sum(self->is_off);
	@stretches["on the CPU"] = quantize(timestamp - self->since);
	self->since = timestamp;
	self->is_off = 1;
	self->stack = recorded("stack") ? stack() : (dt_stack_t)"";
	self->ustack = recorded("ustack") ? ustack() : (dt_stack_t)"";
}

sched:::on-cpu
/has_switches && self->is_off/
{
	this->wait = timestamp - self->since;
	@stretches["off the CPU"] = quantize(this->wait);
	self->off_cpu += this->wait;
	self->waits++;
	self->since = timestamp;
	self->is_off = 0;
	if (this->wait > $threshold) {
		printf("%12s  %s %d: %s %s for %s\n", format_quotient(timestamp - began, 1000000000, 6),
		    execname, tid, self->call, self->was_preempted ? "was preempted" : "slept",
		    format_duration(this->wait));
		for (this->frame : self->stack) {
			printf("%16s%a\n", "", this->frame);
		}
		for (this->frame : self->ustack) {
			printf("%16s%a\n", "", this->frame);
		}
	}
}

syscall::$call:return
/self->call != NULL/
{
	this->total = timestamp - self->entered;
	@lost_switches = sum(self->is_off);
	if (has_switches) {
		@stretches["on the CPU"] = quantize(timestamp - self->since);
	}
	if (this->total > $threshold) {
		printf("%12s  %s %d: %s took %s", format_quotient(timestamp - began, 1000000000, 6),
		    execname, tid, self->call, format_duration(this->total));
		if (has_switches) {
			printf(": %s on the CPU, %s off it in %d wait%s",
			    format_duration(this->total - self->off_cpu), format_duration(self->off_cpu),
			    self->waits, self->waits == 1 ? "" : "s");
		}
		printf("\n");
	}
	@total[self->call] = sum(this->total);
	@calls[self->call] = count();
	@off_cpu[self->call] = sum(self->off_cpu);
	@waits[self->call] = sum(self->waits);
	@longest[self->call] = max(this->total);
	self->call = NULL;
	self->is_off = 0;
}

END
{
	printf("\n%-24s %9s %9s %9s %9s %9s %9s\n", "CALL", "COUNT", "TOTAL", "ON CPU", "OFF CPU",
	    "WAITS", "LONGEST");
	for (this->call : @total) {
		this->total = aggval(@total[this->call]);
		this->wait = aggval(@off_cpu[this->call]);
		printf("%-24s %9d %9s %9s %9s %9s %9s\n", this->call, aggval(@calls[this->call]),
		    format_duration(this->total), if_switches[format_duration(this->total - this->wait)],
		    if_switches[format_duration(this->wait)],
		    if_switches[lltostr(aggval(@waits[this->call]))],
		    format_duration(aggval(@longest[this->call])));
	}
	if (aggval(@entered) > aggsum(@calls)) {
		printf("Calls that did not return, and are not in the table: %d\n",
		    aggval(@entered) - aggsum(@calls));
	}
	if (aggval(@lost_switches)) {
		printf("Waits that count as time on the CPU, since the trace lacks their end: %d\n",
		    aggval(@lost_switches));
	}
	if (!has_switches) {
		printf("Not recorded: switches, so time on and off the CPU cannot be told apart.\n");
	}
	if (has_switches && aggval(@unswitched)) {
		printf("Calls that count as time on the CPU, since their trace has no switches: %d\n",
		    aggval(@unswitched));
	}
	if (has_switches && !recorded("stack", "sched:::off-cpu")) {
		printf("Not recorded: kernel stacks.\n");
	}
	if (has_switches && !recorded("ustack", "sched:::off-cpu")) {
		printf("Not recorded: user stacks.\n");
	}
	printa(@stretches);
	trunc(@entered);
	trunc(@unswitched);
	trunc(@lost_switches);
}
