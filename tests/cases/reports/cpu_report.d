// In milliseconds, CPU 0 runs app until 16: in a read that began earlier 2, its own code 3, a write
// 1 + 2 around a soft interrupt 1 + 1 around a hard one 2, its own code 2, futex 1, the scheduler 1.
// It idles 4 + 8 around a timer interrupt 2, and runs worker's own code for the last 10.
// CPU 1 runs a kernel thread 4; worker 4, its write 1, worker 15; app's futex 1, app 3, its
// exit_group 2; and idles 10.
// run: dtq -s cpu_report -r two_cpus.ftrace
// stdout: Summary of 40.0ms on 2 CPUs
// stdout:                                        MS OF TOTAL  OF BUSY
// stdout: Application                        37.000   46.25%   63.79%
// stdout: Kernel                             10.000   12.50%   17.24%
// stdout: First-level interrupts              4.000    5.00%    6.90%
// stdout: Second-level interrupts             2.000    2.50%    3.45%
// stdout: Dispatch                            1.000    1.25%    1.72%
// stdout: Threads in an unknown mode          4.000    5.00%    6.90%
// stdout: Busy                               58.000   72.50%  100.00%
// stdout: Idle                               22.000   27.50%        -
// stdout: Not traced                          0.000    0.00%        -
// stdout: Total                              80.000  100.00%        -
// stdout:
// stdout: Dispatches: 5
// stdout: Mean time between a thread's dispatches: 25.0ms
// stdout: Affinity (dispatches on the thread's last CPU): 0.0%
// stdout:
// stdout: By CPU
// stdout:  CPU APPLICATION   KERNEL    FIRST   SECOND DISPATCH  UNKNOWN     IDLE NOT TRACED DISPATCHES AFFINITY
// stdout:    0      37.50%   15.00%   10.00%    5.00%    2.50%    0.00%   30.00%      0.00%          2     0.0%
// stdout:    1      55.00%   10.00%    0.00%    0.00%    0.00%   10.00%   25.00%      0.00%          3     0.0%
// stdout:
// stdout: Waits (a CPU's idle periods)
// stdout:  CPU     COUNT           MS     MIN US    MEAN US     MAX US
// stdout:    0         1       14.000    14000.0    14000.0    14000.0
// stdout:    1         0        0.000          -          -          -
// stdout:
// stdout: By thread, in ms
// stdout:      PID      TID  NAME                   TOTAL  OF BUSY APPLICATION      KERNEL     UNKNOWN       OTHER
// stdout:      100      101  worker                30.000   51.72%      29.000       1.000       0.000       0.000
// stdout:      100      100  app                   22.000   37.93%       8.000       9.000       0.000       5.000
// stdout:        7        7  kworker/1:0            4.000    6.90%       0.000       0.000       4.000       0.000
// stdout:
// stdout: By name, in ms
// stdout:           THREADS  NAME                   TOTAL  OF BUSY APPLICATION      KERNEL     UNKNOWN       OTHER
// stdout:                 1  worker                30.000   51.72%      29.000       1.000       0.000       0.000
// stdout:                 1  app                   22.000   37.93%       8.000       9.000       0.000       5.000
// stdout:                 1  kworker/1:0            4.000    6.90%       0.000       0.000       4.000       0.000
// stdout:
// stdout: System calls, by time on a CPU
// stdout: CALL                              MS  OF BUSY     COUNT  PARTIAL     MIN US    MEAN US     MAX US
// stdout: write                          4.000    6.90%         2        0     1000.0     2000.0     3000.0
// stdout: read                           2.000    3.45%         1        1          -          -          -
// stdout: futex                          2.000    3.45%         1        0     2000.0     2000.0     2000.0
// stdout: exit_group                     2.000    3.45%         1        1          -          -          -
// stdout:
// stdout: Interrupt handlers, without those nested in them
// stdout: KIND   HANDLER                         MS  OF BUSY     COUNT  PARTIAL     MIN US    MEAN US     MAX US
// stdout: vector local_timer                  2.000    3.45%         2        1     2000.0     2000.0     2000.0
// stdout: soft   NET_RX                       2.000    3.45%         1        0     2000.0     2000.0     2000.0
// stdout: hard   eth0                         2.000    3.45%         1        0     2000.0     2000.0     2000.0
// stdout: Not recorded, so counted with what they interrupted: fault
// stdout:
// stdout: Process 100 (app), 2 threads: 52.000 ms, of which application 37.000, kernel 10.000
// stdout:   dispatches on CPU 0                           2
// stdout:   dispatches on CPU 1                           2
// stdout:   write                        4.000 ms         2
// stdout:   read                         2.000 ms         1
// stdout:   futex                        2.000 ms         1
// stdout:   exit_group                   2.000 ms         1
// stdout:
// stdout: Process 7 (kworker/1:0), 1 thread: 4.000 ms, of which application 0.000, kernel 0.000
// stdout:   dispatches on CPU 1                           1
// stdout:
