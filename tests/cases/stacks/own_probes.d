// dtq's own probes have empty stacks.
// args: -q -r frames.strace
BEGIN { printf("%d %a%k", stackdepth, caller, stack()); }
BEGIN, syscall::close:entry { printf("%d\n", ustackdepth); }
