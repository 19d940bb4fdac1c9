// The trace ends at 9.001, within app's write, which has run for 1 ms, and within the soft interrupt,
// which has run for 1 ms besides the hard one's 2. worker's write takes 1 ms.
// run: dtq -s cpu_report -r two_cpus.ftrace --to 9001us | grep -E '^(Kernel|First|Second|Total|write|soft|hard)'
// stdout: Kernel                              4.000   22.22%   22.22%
// stdout: First-level interrupts              2.000   11.11%   11.11%
// stdout: Second-level interrupts             1.001    5.56%    5.56%
// stdout: Total                              18.002  100.00%        -
// stdout: write                          2.000   11.11%         2        1     1000.0     1000.0     1000.0
// stdout: hard   eth0                         2.000   11.11%         1        0     2000.0     2000.0     2000.0
// stdout: soft   NET_RX                       1.001    5.56%         1        1          -          -          -
