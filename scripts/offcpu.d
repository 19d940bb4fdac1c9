/*
 * offcpu: where threads are when they are off the CPU, and for how long.
 *
 * This is the time that a profile does not see. Prints the totals by name, and then the stacks at
 * which threads spent the most time. A wait lasts until the thread runs again, or until the trace
 * ends.
 *
 * A server's idle workers lead the list, so look below them for the stacks that serve a request.
 * UNENDED counts the waits that the end of the trace cut short.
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

/* By tid, so that END can find the threads that are still waiting. */
uint64_t left[int];
string why[int], name_of[int];
dt_stack_t stack_of[int], ustack_of[int];
int lost_switches;

/* Says whether the wait was long enough to count. */
function int end_wait(int thread)
{
	int64_t wait = timestamp - left[thread];
	left[thread] = 0;
	if (wait < $least) {
		return 0;
	}
	string name = name_of[thread], state = why[thread];
	@time[name, state] = sum(wait);
	@waits[name, state] = count();
	@longest[name, state] = max(wait);
	@stacks_us[name, state, ustack_of[thread], stack_of[thread]] = sum(wait);
	return 1;
}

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
	end_wait(tid);
}

END
{
	for (this->tid : @threads) {
		if (left[this->tid] && left[this->tid] < timestamp && end_wait(this->tid)) {
			@open[name_of[this->tid], why[this->tid]] = count();
		}
	}
}

function void print_names()
{
	int64_t rows;
	string name, state;
	for (name, state : @time) {
		if (++rows <= top) {
			row("offcpu", "NAME", name, "STATE", state,
			    "TIME", as_duration(aggval(@time[name, state])),
			    "WAITS", aggval(@waits[name, state]), "UNENDED", aggval(@open[name, state]),
			    "LONGEST", as_duration(aggval(@longest[name, state])));
		}
	}
	print_rows_left_out(rows, top);
}

function void print_stacks()
{
	int64_t rows;
	string name, state;
	dt_stack_t user, kernel;
	for (name, state, user, kernel : @stacks_us) {
		if (++rows <= top) {
			row("offcpu_stacks", "NAME", name, "STATE", state,
			    "TIME", as_duration(aggval(@stacks_us[name, state, user, kernel])),
			    "KERNEL STACK", kernel, "USER STACK", user);
		}
	}
}

END
{
	print_names();
	if (agglen(@time) == 0) {
		printf("No such wait was seen.\n");
	}
	if (lost_switches) {
		printf("Waits that are left out, since the trace lacks their end: %d\n", lost_switches);
	}
	if (!has_stack || !has_ustack) {
		printf("Not recorded: %sstacks.\n", has_stack ? "user " : has_ustack ? "kernel " : "");
	}
}

END
/(has_stack || has_ustack) && agglen(@stacks_us) > 0/
{
	printf("\nBy stack\n");
	print_stacks();
	/* This prints no text, and gives a flame graph all the stacks, in microseconds. */
	normalize(@stacks_us, 1000);
	printa("", @stacks_us);
}
