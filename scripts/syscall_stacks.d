/*
 * syscall_stacks: the code behind the commonest system calls.
 *
 * For each of the commonest calls, prints the user stacks that make most of them, innermost frame
 * first. It answers "who is doing that?" once count_syscalls or io_pattern has shown what.
 *
 * Needs user stacks at the calls: live, `dtq record --stacks`, `strace -k`, or perf's --call-graph.
 * Copying a stack costs far more than counting a call, so choose the calls of a busy program.
 * If events are lost all the same, -x backend=ptrace makes the program wait instead.
 *
 * Example: dtq -s syscall_stacks -c ./app call=write
 */

#pragma D option quiet
#pragma D option aggsortrev
#pragma D parameter call "*" "Only these calls: a name or a glob"
#pragma D parameter name "" "Only threads of this name"
#pragma D parameter top 5 "The most calls to print; 0 for all"
#pragma D parameter stacks 3 "The most stacks to print for each call"
#pragma D parameter frames 10 "The most frames of a stack"

function void show(string call, int64_t calls, string name, dt_stack_t frames)
{
	row("call_stacks", "SYSCALL", call, "CALLS", calls,
	    "SHARE", as_percent(calls, aggval(@calls[call])), "NAME", name, "STACK", frames);
}

function void show_stacks_of(string call)
{
	int64_t rank = 0;
	int64_t rest = aggval(@calls[call]);

	for (this->of, this->name, this->stack : @stacks) {
		if (this->of == call && ++rank <= $stacks) {
			int64_t calls = aggval(@stacks[call, this->name, this->stack]);

			show(call, calls, this->name, this->stack);
			rest -= calls;
		}
	}
	if (rest > 0) {
		show(call, rest, "(other stacks)", (dt_stack_t)"");
	}
}

syscall::$call:entry
/is_named[$name]/
{
	@calls[probefunc] = count();
	@stacks[probefunc, execname, ustack($frames)] = count();
}

END
{
	this->rank = 0;
	for (this->call : @calls) {
		if (++this->rank <= row_limit[$top]) {
			printf("%sCalls of %s: %d\n", this->rank > 1 ? "\n" : "", this->call,
			    aggval(@calls[this->call]));
			show_stacks_of(this->call);
		}
	}
	if (this->rank > row_limit[$top]) {
		printf("\nKinds of call left out: %d. Use top=0 for all.\n", this->rank - $top);
	}
	/* This prints no text, and gives --format folded all the stacks. */
	printa("", @stacks);
}
