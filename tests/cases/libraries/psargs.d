// Arguments change when an exec succeeds, and last until the process has exited.
// args: -q -r descriptors.strace
proc:::exec-success, proc:::exec-failure, proc:::exit
{
	printf("%s: %s (%d)\n", probename, curpsinfo->pr_psargs, curpsinfo->pr_argc);
}
proc:::create { printf("child: %s\n", args[0]->pr_psargs); }
proc:::signal-send { printf("%s to %s\n", signal_name(args[2]), args[1]->pr_psargs); }
// stdout: exec-success: app -v two words (3)
// stdout: child: app -v two words
// stdout: exec-failure: app -v two words (3)
// stdout: exec-success: tool 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 ... (-1)
// stdout: exit: tool 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 ... (-1)
// stdout: SIGUSR1 to app -v two words
// stdout:
// stderr: dtq: descriptors.strace: the log ends while its command is still running
