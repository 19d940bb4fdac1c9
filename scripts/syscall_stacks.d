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

inline int top = row_limit[$top];

syscall::$call:entry
/is_named[$name]/
{
	@calls[probefunc] = count();
	@stacks[probefunc, execname, ustack($frames)] = count();
}

END
{
	this->rows = 0;
	for (this->call : @calls) {
		this->calls = aggval(@calls[this->call]);
		if (++this->rows <= top) {
			printf("%sCalls of %s: %d\n", this->rows > 1 ? "\n" : "", this->call, this->calls);
			this->shown = 0;
			this->rest = 0;
			for (this->of, this->name, this->stack : @stacks) {
				this->count = aggval(@stacks[this->of, this->name, this->stack]);
				if (this->of == this->call && ++this->shown <= $stacks) {
					printf("\n  %d (%s) in %s:%-6k", this->count,
					    format_percent(this->count, this->calls), this->name, this->stack);
				} else if (this->of == this->call) {
					this->rest += this->count;
				}
			}
			if (this->rest > 0) {
				printf("\n  %d (%s) from other stacks\n", this->rest,
				    format_percent(this->rest, this->calls));
			}
		}
	}
	if (this->rows > top) {
		printf("\nKinds of call left out: %d. Use top=0 for all.\n", this->rows - top);
	}
	/* This prints no text, and gives --format folded all the stacks. */
	printa("", @stacks);
}
