// Without stacks, the interrupts' own events tell which samples are in a handler. The timer's, in
// which each sample is taken, does not count.
// run: dtq -s profile -r handler.perf_script per_cpu=0 domain=interrupt
// stdout: Domain interrupt: 3 samples of profile-1000; cutoff 1%
// stdout:
// stdout: All CPUs: 3 samples
// stdout:  SHARE  SAMPLES  FUNCTION
// stdout: 66.67%        2  [kernel, outside handlers]
// stdout: 33.33%        1  vmlinux`net_rx
// stdout:
