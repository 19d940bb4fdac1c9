// A predicate may read a variable that its own clause assigns, and may declare one itself.
// args: -q -r threads.strace
syscall::close:entry /!seen[arg0]/ { seen[arg0] = 1; printf("first of fd %d\n", arg0); }
syscall::close:entry /calls++ == 5/ { printf("call %d\n", calls); }
// stdout: first of fd 3
// stdout: first of fd 4
// stdout: call 6
// stdout:
// stderr: dtq: threads.strace: the log ends while its command is still running
