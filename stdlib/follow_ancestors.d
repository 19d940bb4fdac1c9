/*
 * Follows forks, so that progenyof() knows each process's ancestors.
 *
 * Serves: progenyof
 * Requires: proc:::create
 */

snapshot:::process
/recorded("ppid")/
{
	__note_parent(pid, ppid);
}

proc:::create
{
	__note_parent(args[0]->pr_pid, pid);
}
