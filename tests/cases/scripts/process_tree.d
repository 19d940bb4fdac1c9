// 103 starts after 102 but belongs under 101, whose pid is then used again. 102 never ends.
// run: dtq -s process_tree -r build.strace
// stdout: PID  PPID     START    TIME  END     STATUS  COMMAND
// stdout: 100     -         -   1.00s  exited       1  make all
// stdout: 101   100  0.100100   300ms  exited       2    cc a.c
// stdout: 103   101  0.300100  50.0ms  killed       -      as /tmp/a.s
// stdout: 102   100  0.200100   800ms  -            -    make all
// stdout: 101   100  0.600100  10.0ms  exited       0    make all
// stdout: Without a START or an END, TIME is only the part that the trace shows.
// stdout:
