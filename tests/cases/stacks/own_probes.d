// dtq's own probes have empty stacks.
// args: -q -r frames.strace
BEGIN { printf("%d %a%k", stackdepth, caller, stack()); }
BEGIN, syscall::close:entry { printf("%d\n", ustackdepth); }
// stdout: 0 0x0
// stdout: 0
// stdout: 2
// stdout:
// stderr: own_probes.d:3:27: warning: BEGIN, END, ERROR and tick-N have no traced thread's stack
// stderr:     3 | BEGIN { printf("%d %a%k", stackdepth, caller, stack()); }
// stderr:       |                           ^~~~~~~~~~
// stderr:       = `profile-N` samples the threads that are running
