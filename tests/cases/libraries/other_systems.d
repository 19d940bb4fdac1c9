// Names from the DTrace of Solaris, macOS and FreeBSD. A script may still use one for itself.
// args: -q -r ../../traces/shell.strace
self kthread_t *thread;

proc:::signal-handle
/args[0] == SIGTERM/
{
	self->thread = (kthread_t *)curthread;
	printf("%s %d %d\n", zonename, args[1]->si_signo, args[1]->si_pid);
	printf("%d %d\n", machtimestamp == timestamp, execargs == curpsinfo->pr_psargs);
	printf("%d %d %d %d\n", sizeof (mach_port_t), sizeof (pgcnt_t), sizeof (uuid_t), PR_MODEL_LP64);
	zone_t = 1;
}
// stdout: <unknown> 15 0
// stdout: 1 1
// stdout: 4 8 16 2
// stdout:
// stderr: other_systems.d:9:23: warning: dtq has no value for `zonename` on Linux, so this is "<unknown>"
// stderr:     9 |  printf("%s %d %d\n", zonename, args[1]->si_signo, args[1]->si_pid);
// stderr:       |                       ^~~~~~~~
// stderr: other_systems.d:9:52: warning: dtq has no value for `si_pid` on Linux, so this is 0
// stderr:     9 |  printf("%s %d %d\n", zonename, args[1]->si_signo, args[1]->si_pid);
// stderr:       |                                                    ^~~~~~~~~~~~~~~
// stderr: dtq: ../../traces/shell.strace: line 49: text that is not strace's was taken for the program's own output, in 4 lines
// stderr: dtq: warning: 1 string read only in part, since the trace holds no more (strace keeps more with -s, and a live run with -x copysize)
