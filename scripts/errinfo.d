/*
 * errinfo: which system calls fail, for whom, and why.
 *
 * Counts the failures by name, call and error, the commonest first. Many are harmless: ENOENT comes
 * of every search along a path, and EAGAIN of every read that would wait. A program never sees
 * ERESTARTSYS and its kin, which mean that a signal interrupted the call.
 *
 * Example: dtq -s errinfo -c ./app call='open*'
 */

#pragma D option quiet
#pragma D option aggsortrev
#pragma D parameter name "" "Only threads of this name"
#pragma D parameter call "*" "Only these calls: a name or a glob"
#pragma D parameter top 20 "The most rows to print; 0 for all"

inline int top = row_limit[$top];

syscall::$call:return
/is_named[$name]/
{
	@calls = count();
	if (errno != 0) {
		@failures[execname, probefunc, errno_name(errno), strerror(errno)] = count();
	}
}

END
{
	printf("%d of %d calls failed.\n", aggsum(@failures), aggval(@calls));
	trunc(@calls);
	this->rows = agglen(@failures);
	if (this->rows > 0) {
		trunc(@failures, top);
		printf("\n%9s  %-16s %-20s %-14s %s\n", "COUNT", "NAME", "SYSCALL", "ERROR", "MEANING");
		printa("%@9d  %-16s %-20s %-14s %s\n", @failures);
	}
	if (this->rows > top) {
		printf("Rows left out: %d. Use top=0 for all.\n", this->rows - top);
	}
}
