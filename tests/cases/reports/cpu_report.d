// In milliseconds, CPU 0 runs app until 16: in a read that began earlier 2, its own code 3, a write
// 1 + 2 around a soft interrupt 1 + 1 around a hard one 2, its own code 2, futex 1, the scheduler 1.
// It idles 4 + 8 around a timer interrupt 2, and runs worker's own code for the last 10.
// CPU 1 runs a kernel thread 4; worker 4, its write 1, worker 15; app's futex 1, app 3, its
// exit_group 2; and idles 10.
// run: dtq -s cpu_report -r two_cpus.ftrace
// stdout: ELAPSED  CPUS  DISPATCHES  BETWEEN DISPATCHES  AFFINITY
// stdout:  40.0ms     2           5              25.0ms      0.0%
// stdout:
// stdout: KIND                          TIME  OF TOTAL  OF BUSY
// stdout: Application                 37.0ms    46.25%   63.79%
// stdout: Kernel                      10.0ms    12.50%   17.24%
// stdout: First-level interrupts      4.00ms     5.00%    6.90%
// stdout: Second-level interrupts     2.00ms     2.50%    3.45%
// stdout: Dispatch                    1.00ms     1.25%    1.72%
// stdout: Threads in an unknown mode  4.00ms     5.00%    6.90%
// stdout: Busy                        58.0ms    72.50%  100.00%
// stdout: Idle                        22.0ms    27.50%        -
// stdout: Not traced                     0ns     0.00%        -
// stdout: Total                       80.0ms   100.00%        -
// stdout:
// stdout: By CPU
// stdout: CPU  APPLICATION  KERNEL   FIRST  SECOND  DISPATCH  UNKNOWN    IDLE  NOT TRACED  DISPATCHES  AFFINITY
// stdout:   0       37.50%  15.00%  10.00%   5.00%     2.50%    0.00%  30.00%       0.00%           2      0.0%
// stdout:   1       55.00%  10.00%   0.00%   0.00%     0.00%   10.00%  25.00%       0.00%           3      0.0%
// stdout:
// stdout: Waits (a CPU's idle periods)
// stdout: CPU  COUNT    TIME     MIN    MEAN     MAX
// stdout:   0      1  14.0ms  14.0ms  14.0ms  14.0ms
// stdout:   1      0     0ns       -       -       -
// stdout:
// stdout: By thread
// stdout: PID  TID  NAME          TOTAL  OF BUSY  APPLICATION  KERNEL  UNKNOWN   OTHER
// stdout: 100  101  worker       30.0ms   51.72%       29.0ms  1.00ms      0ns     0ns
// stdout: 100  100  app          22.0ms   37.93%       8.00ms  9.00ms      0ns  5.00ms
// stdout:   7    7  kworker/1:0  4.00ms    6.90%          0ns     0ns   4.00ms     0ns
// stdout:
// stdout: By name
// stdout: THREADS  NAME          TOTAL  OF BUSY  APPLICATION  KERNEL  UNKNOWN   OTHER
// stdout:       1  worker       30.0ms   51.72%       29.0ms  1.00ms      0ns     0ns
// stdout:       1  app          22.0ms   37.93%       8.00ms  9.00ms      0ns  5.00ms
// stdout:       1  kworker/1:0  4.00ms    6.90%          0ns     0ns   4.00ms     0ns
// stdout:
// stdout: System calls, by time on a CPU
// stdout: CALL          TIME  OF BUSY  COUNT  PARTIAL     MIN    MEAN     MAX
// stdout: write       4.00ms    6.90%      2        0  1.00ms  2.00ms  3.00ms
// stdout: read        2.00ms    3.45%      1        1       -       -       -
// stdout: futex       2.00ms    3.45%      1        0  2.00ms  2.00ms  2.00ms
// stdout: exit_group  2.00ms    3.45%      1        1       -       -       -
// stdout:
// stdout: Interrupt handlers, without those nested in them
// stdout: KIND    HANDLER        TIME  OF BUSY  COUNT  PARTIAL     MIN    MEAN     MAX
// stdout: vector  local_timer  2.00ms    3.45%      2        1  2.00ms  2.00ms  2.00ms
// stdout: soft    NET_RX       2.00ms    3.45%      1        0  2.00ms  2.00ms  2.00ms
// stdout: hard    eth0         2.00ms    3.45%      1        0  2.00ms  2.00ms  2.00ms
// stdout: Not recorded, so counted with what they interrupted: fault
// stdout:
// stdout: By process
// stdout: PID  NAME         THREADS   TOTAL  APPLICATION  KERNEL
// stdout: 100  app                2  52.0ms       37.0ms  10.0ms
// stdout:   7  kworker/1:0        1  4.00ms          0ns     0ns
// stdout:
// stdout: Those processes' dispatches and calls
// stdout: PID  NAME         CPU  DISPATCHES
// stdout: 100  app            0           2
// stdout: 100  app            1           2
// stdout:   7  kworker/1:0    1           1
// stdout:
// stdout: PID  NAME  CALL          TIME  COUNT
// stdout: 100  app   write       4.00ms      2
// stdout: 100  app   read        2.00ms      1
// stdout: 100  app   futex       2.00ms      1
// stdout: 100  app   exit_group  2.00ms      1
// stdout:
