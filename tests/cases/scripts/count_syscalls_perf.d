// count_syscalls prints the ten busiest of a real perf recording.
// run: dtq -s count_syscalls -r ../../traces/io_threads.data
// stdout: From 0 s to 0.003371 s:
// stdout:      PID  NAME             SYSCALL                     CALLS/S      CALLS
// stdout:    13254  io-writer        write                         35593        120
// stdout:    13254  io-writer        lseek                         35593        120
// stdout:    13254  io-reader        read                          17796         60
// stdout:    13254  io-opener        openat                         8898         30
// stdout:    13254  io_threads       rt_sigprocmask                 3855         13
// stdout:    13254  io_threads       mmap                           3559         12
// stdout:    13254  io_threads       mprotect                       2076          7
// stdout:    13254  io_threads       set_robust_list                1483          5
// stdout:    13254  io_threads       rseq                           1483          5
// stdout:    13254  io_threads       openat                         1483          5
// stdout:
