/*
 * syscall_time: a system call's time on and off the CPU, and its long waits.
 *
 * A call is slow because it computes, because it waits once for long, or because it waits often.
 * Each wait longer than the threshold gets a row, "slept" or "preempted", with the stack at which
 * the thread left the CPU. So does each call longer than it, "returned", with its totals. At the end
 * come the totals for each call, and histograms of the stretches on and off the CPU, in nanoseconds.
 *
 * Example: dtq -s syscall_time -c 'mv big /mnt/other' call='rename*' threshold=5ms
 */

#pragma D option quiet
#pragma D option zdefs
#pragma D option aggsortrev
#pragma D parameter call "*" "The call's name, or a pattern"
#pragma D parameter threshold 1ms "Waits longer than this show their stack"

inline int has_switches = recorded("sched:::on-cpu") && recorded("sched:::off-cpu");
inline dt_stack_t no_stack = (dt_stack_t)"";

self string call;
self uint64_t entered, since, off_cpu;
self int waits, is_off, was_preempted;
self dt_stack_t stack, ustack;

/* A wait has stacks, and a whole call has a time on the CPU and a time off it. */
function void show_long(string event, int64_t time, int is_wait)
{
	row("long_times", "TIME", seconds_since(began), "NAME", execname, "TID", as_key(tid),
	    "CALL", self->call, "EVENT", event, "TOOK", as_duration(time),
	    "ON CPU", has_switches && !is_wait ? as_duration(time - self->off_cpu) : NULL,
	    "OFF CPU", has_switches && !is_wait ? as_duration(self->off_cpu) : NULL,
	    "WAITS", has_switches && !is_wait ? self->waits : NULL,
	    "STACK", is_wait ? self->stack : no_stack, "USTACK", is_wait ? self->ustack : no_stack);
}

function void show_totals(string call)
{
	int64_t total = aggval(@total[call]);
	int64_t off_cpu = aggval(@off_cpu[call]);
	int64_t waits = aggval(@waits[call]);

	row("call_times", "CALL", call, "COUNT", aggval(@calls[call]), "TOTAL", as_duration(total),
	    "ON CPU", has_switches ? as_duration(total - off_cpu) : NULL,
	    "OFF CPU", has_switches ? as_duration(off_cpu) : NULL,
	    "WAITS", has_switches ? waits : NULL,
	    "LONGEST", as_duration(aggval(@longest[call])));
}

function void caveat(string format, int64_t count)
{
	if (count > 0) {
		printf(format, count);
	}
}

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
	self->stack = recorded("stack") ? stack() : no_stack;
	self->ustack = recorded("ustack") ? ustack() : no_stack;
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
		show_long(self->was_preempted ? "preempted" : "slept", this->wait, 1);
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
		show_long("returned", this->total, 0);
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
	for (this->call : @total) {
		show_totals(this->call);
	}
	caveat("Calls that did not return, and are not in the table: %d\n",
	    aggval(@entered) - aggsum(@calls));
	caveat("Waits that count as time on the CPU, since the trace lacks their end: %d\n",
	    aggval(@lost_switches));
	if (!has_switches) {
		printf("Not recorded: switches, so time on and off the CPU cannot be told apart.\n");
		trunc(@stretches);
	} else {
		caveat("Calls that count as time on the CPU, since their trace has no switches: %d\n",
		    aggval(@unswitched));
		if (!recorded("stack", "sched:::off-cpu")) {
			printf("Not recorded: kernel stacks.\n");
		}
		if (!recorded("ustack", "sched:::off-cpu")) {
			printf("Not recorded: user stacks.\n");
		}
		printa(@stretches);
	}
	trunc(@entered);
	trunc(@unswitched);
	trunc(@lost_switches);
}
