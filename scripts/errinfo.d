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
	row("error_totals", "FAILED", aggsum(@failures), "CALLS", aggval(@calls),
	    "SHARE", as_percent(aggsum(@failures), aggval(@calls)));
	this->rows = agglen(@failures);
	trunc(@calls);
	trunc(@failures, row_limit[$top]);
}

END
{
	for (this->name, this->call, this->error, this->meaning : @failures) {
		row("errors", "COUNT", aggval(@failures[this->name, this->call, this->error, this->meaning]),
		    "NAME", this->name, "SYSCALL", this->call, "ERROR", this->error,
		    "MEANING", this->meaning);
	}
	print_rows_left_out(this->rows, $top);
}
