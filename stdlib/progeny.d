/*
 * Follows the trace's forks, so that progenyof() knows each process's ancestors.
 *
 * Provides: progenyof
 */

proc:::create
{
	__note_child(args[0]->pr_pid);
}
