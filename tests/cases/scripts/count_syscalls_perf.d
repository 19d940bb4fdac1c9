// count_syscalls prints the ten busiest of a real perf recording.
// run: dtq -s count_syscalls -r ../../traces/io_threads.data
// stdout: From 0 s to 0.003371 s:
// stdout:   PID  NAME        SYSCALL          CALLS/S  CALLS      TIME
// stdout: 13254  io-writer   write              35594    120  0.003371
// stdout: 13254  io-writer   lseek              35594    120  0.003371
// stdout: 13254  io-reader   read               17797     60  0.003371
// stdout: 13254  io-opener   openat              8898     30  0.003371
// stdout: 13254  io_threads  rt_sigprocmask      3856     13  0.003371
// stdout: 13254  io_threads  mmap                3559     12  0.003371
// stdout: 13254  io_threads  mprotect            2076      7  0.003371
// stdout: 13254  io_threads  set_robust_list     1483      5  0.003371
// stdout: 13254  io_threads  rseq                1483      5  0.003371
// stdout: 13254  io_threads  openat              1483      5  0.003371
// stdout:
