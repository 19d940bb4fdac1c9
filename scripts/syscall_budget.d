/*
 * syscall_budget: a check that a run makes at most so many system calls.
 *
 * Counts the calls of all processes and threads, failed ones too, and prints them by name. To hold
 * each call to its own number, use the counts as a baseline.
 *
 * Example: dtq check -s syscall_budget -c ./app max_calls=500 counted='*stat*'
 */

#pragma D option quiet
#pragma D parameter max_calls 10000 "The most calls that may be made"
#pragma D parameter counted "*" "The calls that count: a name, or a glob"

syscall::$counted:entry
{
	@syscalls[probefunc] = count();
}

/* To see no such call is the aim then, so something else must show that the run was seen. */
proc:::exit, syscall::exit_group:entry
/$max_calls == 0/
{
}

END
{
	for (this->budget_call : @syscalls) {
		row("syscalls", "SYSCALL", this->budget_call, "CALLS", aggval(@syscalls[this->budget_call]));
	}
	assert(aggsum(@syscalls) <= $max_calls, "there were too many system calls");
}
