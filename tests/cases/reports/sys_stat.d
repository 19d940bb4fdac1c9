// In the first 20 ms, threads run for 16 + 20 ms and wait for 3; in the second, they run for 10 + 9
// and wait for 3 + 6. One event comes at 40 ms, after the last tick.
// run: dtq -s sys_stat -r two_cpus.ftrace interval=20ms
// run: dtq -s sys_stat -r three_faults.perf_script
// run: dtq -s sys_stat -r three_faults.perf_script --format csv
// run: dtq -s sys_stat -r ten_samples.perf_script 2>&1 | grep -o 'error.*'
// stdout:    AT  RUNQ  BUSY   USR   SYS  IDLE  SYSCALL  CSW  ICSW  INTR  FAULT  MAJOR  KIB IN  KIB OUT  SCAN  FORK  EXEC
// stdout: 0.020  0.15  1.80  0.80  0.50  0.20      150  200     0    50      -      -       -        -     -     -     -
// stdout: 0.040  0.45  0.95  0.85  0.10  1.00       50  150    50    50      -      -       -        -     -     -     -
// stdout: The events of the trace's last instant have no interval, and are left out.
// stdout:
// stdout:    AT  RUNQ  BUSY  USR  SYS  IDLE  SYSCALL  CSW  ICSW  INTR  FAULT  MAJOR  KIB IN  KIB OUT  SCAN  FORK  EXEC
// stdout: 0.020     -  0.45    -    -  0.55        -  200     0     -    150     50       -        -     -     -     -
// stdout:
// stdout: AT,RUNQ,BUSY,USR,SYS,IDLE,SYSCALL,CSW,ICSW,INTR,FAULT,MAJOR,KIB IN,KIB OUT,SCAN,FORK,EXEC
// stdout: 20000000,,0.45,,,0.55,,200,0,,150,50,,,,,
// stdout: error: `sched:::off-cpu` matches no probe in this perf script text
