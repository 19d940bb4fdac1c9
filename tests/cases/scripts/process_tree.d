// 103 starts after 102 but belongs under 101, whose pid is then used again. 102 never ends.
// run: dtq -s process_tree -r build.strace
// stdout:     PID       START      TIME     END  COMMAND
// stdout:     100           -    >1.00s       1  make all
// stdout:     101    0.100100     300ms       2    cc a.c
// stdout:     103    0.300100    50.0ms  killed      as /tmp/a.s
// stdout:     102    0.200100    >800ms       -    make all
// stdout:     101    0.600100    10.0ms       0    make all
// stdout:
