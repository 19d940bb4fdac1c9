/*
 * offcpu: where threads are when they are off the CPU, and for how long.
 *
 * This is the time that a profile does not see. Prints the totals by name, and then the stacks at
 * which threads spent the most time, in microseconds. A wait lasts until the thread runs again, or
 * until the trace ends.
 *
 * Example: dtq -s offcpu -c ./app state=sleep least=1ms
 */

#pragma D option quiet
#pragma D option aggsortrev
#pragma D parameter state "all" "sleep, preempt, or all"
#pragma D parameter least 0ns "Waits shorter than this are left out"
#pragma D parameter top 10 "The most names and stacks; 0 for all"

inline int top = row_limit[$top];
inline int has_stack = recorded("stack", "sched:::sleep");
inline int has_ustack = recorded("ustack", "sched:::sleep");
inline int is_shown[int row] = row <= top;

/* By tid, so that END can find the threads that are still waiting. */
uint64_t left[int];
int lost_switches;
string why[int], name_of[int];
dt_stack_t stack_of[int], ustack_of[int];

BEGIN
{
	if ($state != "all" && $state != "sleep" && $state != "preempt") {
		refuse("state must be sleep, preempt or all");
	}
}

/* Neither fires for an idle CPU's thread, or for one that has exited. */
sched:::sleep, sched:::preempt
{
	lost_switches += left[tid] != 0;
	left[tid] = $state == "all" || $state == probename ? timestamp : 0;
	why[tid] = probename;
	name_of[tid] = execname;
	stack_of[tid] = has_stack ? stack() : (dt_stack_t)"";
	ustack_of[tid] = has_ustack ? ustack() : (dt_stack_t)"";
	@threads[tid] = count();
}

/* Its wait must not last until the end of the trace, even if a switch was lost. */
proc:::lwp-exit
/recorded("proc:::lwp-exit")/
{
	lost_switches += left[tid] != 0;
	left[tid] = 0;
}

sched:::on-cpu
/left[tid]/
{
	this->wait = timestamp - left[tid];
	left[tid] = 0;
	if (this->wait >= $least) {
		@time[name_of[tid], why[tid]] = sum(this->wait);
		@waits[name_of[tid], why[tid]] = count();
		@longest[name_of[tid], why[tid]] = max(this->wait);
		@stacks[name_of[tid], why[tid], ustack_of[tid], stack_of[tid]] = sum(this->wait);
	}
}

END
{
	for (this->tid : @threads) {
		this->wait = timestamp - left[this->tid];
		if (left[this->tid] && this->wait > 0 && this->wait >= $least) {
			@time[name_of[this->tid], why[this->tid]] = sum(this->wait);
			@waits[name_of[this->tid], why[this->tid]] = count();
			@longest[name_of[this->tid], why[this->tid]] = max(this->wait);
			@stacks[name_of[this->tid], why[this->tid], ustack_of[this->tid], stack_of[this->tid]] =
			    sum(this->wait);
			@open[name_of[this->tid], why[this->tid]] = count();
		}
	}

	printf("%-16s %-8s %9s %9s %9s %9s\n", "NAME", "STATE", "TIME", "WAITS", "UNENDED", "LONGEST");
	this->row = 0;
	for (this->name, this->why : @time) {
		if (is_shown[++this->row]) {
			printf("%-16s %-8s %9s %9d %9d %9s\n", this->name, this->why,
			    format_duration(aggval(@time[this->name, this->why])),
			    aggval(@waits[this->name, this->why]), aggval(@open[this->name, this->why]),
			    format_duration(aggval(@longest[this->name, this->why])));
		}
	}
	if (!is_shown[this->row]) {
		printf("... and %d more\n", this->row - top);
	}
	if (lost_switches) {
		printf("Waits that are left out, since the trace lacks their end: %d\n", lost_switches);
	}
	if (!has_stack || !has_ustack) {
		printf("Not recorded: %sstacks.\n", has_stack ? "user " : has_ustack ? "kernel " : "");
	}
}

END
/has_stack || has_ustack/
{
	this->row = 0;
	for (this->name, this->why, this->ustack, this->stack : @stacks) {
		if (is_shown[++this->row]) {
			this->wait = aggval(@stacks[this->name, this->why, this->ustack, this->stack]);
			printf("\n%d us: %s, %s%-4k%-4k", this->wait / 1000, this->name, this->why, this->stack,
			    this->ustack);
		}
	}
	/* This prints no text, and gives --format folded all the stacks. */
	normalize(@stacks, 1000);
	printa("", @stacks);
}
