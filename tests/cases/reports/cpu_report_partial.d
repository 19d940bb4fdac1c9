// What the trace lacks is said. Faults take 1, 1 and 2 + 1 ms on the CPU. Without the switch
// at 24, worker's 15 ms before it and app's 1 ms after it are unseen.
// run: dtq -s cpu_report -r three_faults.perf_script
// run: grep -v '1.024000' two_cpus.ftrace | dtq -s cpu_report -r - top=1 | grep -E '^(Busy|Not traced|Total|Switches|\.\.\.)'
// run: dtq -s cpu_report -r ../probes/files.strace 2>&1 | grep -o 'error.*'
// stdout: Summary of 20.0ms on 1 CPU
// stdout:                                        MS OF TOTAL  OF BUSY
// stdout: Application                  not recorded
// stdout: Kernel                       not recorded
// stdout: First-level interrupts              5.000   25.00%   55.56%
// stdout: Second-level interrupts      not recorded
// stdout: Dispatch                     not recorded
// stdout: Threads in an unknown mode          4.000   20.00%   44.44%
// stdout: Busy                                9.000   45.00%  100.00%
// stdout: Idle                               11.000   55.00%        -
// stdout: Not traced                          0.000    0.00%        -
// stdout: Total                              20.000  100.00%        -
// stdout:
// stdout: Dispatches: 2
// stdout: Mean time between a thread's dispatches: 17.0ms
// stdout: Affinity (dispatches on the thread's last CPU): 100.0%
// stdout:
// stdout: By CPU
// stdout:  CPU APPLICATION   KERNEL    FIRST   SECOND DISPATCH  UNKNOWN     IDLE NOT TRACED DISPATCHES AFFINITY
// stdout:    0           -        -   25.00%        -        -   20.00%   55.00%      0.00%          2   100.0%
// stdout:
// stdout: Waits (a CPU's idle periods)
// stdout:  CPU     COUNT           MS     MIN US    MEAN US     MAX US
// stdout:    0         1       10.000    10000.0    10000.0    10000.0
// stdout:
// stdout: By thread, in ms
// stdout:      PID      TID  NAME                   TOTAL  OF BUSY APPLICATION      KERNEL     UNKNOWN       OTHER
// stdout:      100      100  app                    9.000  100.00%           -           -       4.000       5.000
// stdout:
// stdout: By name, in ms
// stdout:           THREADS  NAME                   TOTAL  OF BUSY APPLICATION      KERNEL     UNKNOWN       OTHER
// stdout:                 1  app                    9.000  100.00%           -           -       4.000       5.000
// stdout:
// stdout: System calls, by time on a CPU
// stdout: Not recorded: syscall:::entry and return.
// stdout:
// stdout: Interrupt handlers, without those nested in them
// stdout: KIND   HANDLER                         MS  OF BUSY     COUNT  PARTIAL     MIN US    MEAN US     MAX US
// stdout: fault  page fault                   5.000   55.56%         3        0     1000.0     1666.7     3000.0
// stdout: Not recorded, so counted with what they interrupted: hard vector soft
// stdout:
// stdout: Process 100 (app), 1 thread: 9.000 ms, of which application -, kernel -
// stdout:   dispatches on CPU 0                           2
// stdout:
// stdout: Busy                               42.000   52.50%  100.00%
// stdout: Not traced                         16.000   20.00%        -
// stdout: Total                              80.000  100.00%        -
// stdout: Switches missing from the trace, around which time is not counted: 2
// stdout: ... and 2 more
// stdout: ... and 2 more
// stdout: ... and 3 more
// stdout: ... and 1 more
// stdout: error: `sched:::on-cpu` matches no probe in this strace log
