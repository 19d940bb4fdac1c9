// What the trace lacks is said. Faults take 1, 1 and 2 + 1 ms on the CPU. Without the switch
// at 24, worker's 15 ms before it and app's 1 ms after it are unseen.
// run: dtq -s cpu_report -r three_faults.perf_script
// run: grep -v '1.024000' two_cpus.ftrace | dtq -s cpu_report -r - top=1 | grep -E '^(Busy|Not traced|Total|Switches|Rows)'
// run: dtq -s cpu_report -r ../probes/files.strace 2>&1 | grep -o 'error.*'
// stdout: ELAPSED  CPUS  DISPATCHES  BETWEEN DISPATCHES  AFFINITY
// stdout:  20.0ms     1           2              17.0ms    100.0%
// stdout:
// stdout: KIND                          TIME  OF TOTAL  OF BUSY
// stdout: Application                      -         -        -
// stdout: Kernel                           -         -        -
// stdout: First-level interrupts      5.00ms    25.00%   55.56%
// stdout: Second-level interrupts          -         -        -
// stdout: Dispatch                         -         -        -
// stdout: Threads in an unknown mode  4.00ms    20.00%   44.44%
// stdout: Busy                        9.00ms    45.00%  100.00%
// stdout: Idle                        11.0ms    55.00%        -
// stdout: Not traced                     0ns     0.00%        -
// stdout: Total                       20.0ms   100.00%        -
// stdout: A kind without a time was not recorded.
// stdout:
// stdout: By CPU
// stdout: CPU  APPLICATION  KERNEL   FIRST  SECOND  DISPATCH  UNKNOWN    IDLE  NOT TRACED  DISPATCHES  AFFINITY
// stdout:   0            -       -  25.00%       -         -   20.00%  55.00%       0.00%           2    100.0%
// stdout:
// stdout: Waits (a CPU's idle periods)
// stdout: CPU  COUNT    TIME     MIN    MEAN     MAX
// stdout:   0      1  10.0ms  10.0ms  10.0ms  10.0ms
// stdout:
// stdout: By thread
// stdout: PID  TID  NAME   TOTAL  OF BUSY  APPLICATION  KERNEL  UNKNOWN   OTHER
// stdout: 100  100  app   9.00ms  100.00%            -       -   4.00ms  5.00ms
// stdout:
// stdout: By name
// stdout: THREADS  NAME   TOTAL  OF BUSY  APPLICATION  KERNEL  UNKNOWN   OTHER
// stdout:       1  app   9.00ms  100.00%            -       -   4.00ms  5.00ms
// stdout:
// stdout: System calls, by time on a CPU
// stdout: Not recorded: syscall:::entry and return.
// stdout:
// stdout: Interrupt handlers, without those nested in them
// stdout: KIND   HANDLER       TIME  OF BUSY  COUNT  PARTIAL     MIN    MEAN     MAX
// stdout: fault  page fault  5.00ms   55.56%      3        0  1.00ms  1.67ms  3.00ms
// stdout: Not recorded, so counted with what they interrupted: hard vector soft
// stdout:
// stdout: By process
// stdout: PID  NAME  THREADS   TOTAL  APPLICATION  KERNEL
// stdout: 100  app         1  9.00ms            -       -
// stdout:
// stdout: Those processes' dispatches and calls
// stdout: PID  NAME  CPU  DISPATCHES
// stdout: 100  app     0           2
// stdout:
// stdout: Busy                        42.0ms    52.50%  100.00%
// stdout: Not traced                  16.0ms    20.00%        -
// stdout: Total                       80.0ms   100.00%        -
// stdout: Switches missing from the trace, around which time is not counted: 2
// stdout: Rows left out: 2. Use top=0 for all.
// stdout: Rows left out: 2. Use top=0 for all.
// stdout: Rows left out: 3. Use top=0 for all.
// stdout: Rows left out: 1. Use top=0 for all.
// stdout: Rows left out: 3. Use top=0 for all.
// stdout: error: `sched:::on-cpu` matches no probe in this strace log
