// The proc probes have typed arguments.
// args: -q -r family.strace
proc:::create { printf("%d creates %d of %d\n", pid, args[0]->pr_pid, args[0]->pr_ppid); }
proc:::exec /pid != $target/ { printf("%s runs %s\n", execname, args[0]); }
proc:::exec-failure { printf("fails with %d\n", args[0]); }
proc:::exec-success /pid != $target/ { printf("is now %s, child of %d\n", execname, ppid); }
proc:::signal-send { printf("%d sends %d to %d\n", pid, args[2], args[1]->pr_pid); }
proc:::signal-handle { printf("%d gets %d\n", pid, args[0]); }
proc:::exit { printf("%d %s\n", pid, args[0] == CLD_EXITED ? "exits" : "is killed"); }
// stdout: 300 creates 301 of 300
// stdout: sh runs /sbin/make
// stdout: fails with 2
// stdout: sh runs /bin/make
// stdout: is now make, child of 300
// stdout: 301 creates 302 of 301
// stdout: 301 sends 15 to 302
// stdout: 302 gets 15
// stdout: 302 is killed
// stdout: 301 exits
// stdout:
// stderr: dtq: family.strace: the log ends while its command is still running
