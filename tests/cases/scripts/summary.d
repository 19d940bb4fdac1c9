// Each trace gets the sections that it has the events for.
// run: dtq -s summary -r build.strace top=2
// run: dtq -s summary -r ../../traces/system.ftrace top=2
// run: dtq -s summary -r ../../traces/requests.jsonl
// run: dtq -s summary -r seeks.strace top=1
// stdout: Time: 1.00s
// stdout:
// stdout: Totals (process_tree):
// stdout:  TIME  PROCESSES  THREADS  FORKS  EXECS  EXITS  CALLS  OTHER
// stdout: 1.00s          3        3      4      3      4     30      0
// stdout:
// stdout: System calls (count_syscalls, errinfo, syscall_latency): 30
// stdout: CALLS  FAILED    TIME  SYSCALL
// stdout:     5       3  80.0us  openat
// stdout:     4       0   400us  fork
// stdout:
// stdout: CALLS  SHARE  NAME
// stdout:    15  50.0%  make
// stdout:    11  36.7%  cc
// stdout:
// stdout: Not in this trace: switches, samples, disk I/O, slices.
// stdout:
// stdout: Time: 690us
// stdout:
// stdout: Totals:
// stdout:  TIME  PROCESSES  THREADS  CALLS  SWITCHES  INVOLUNTARY  REQUESTS  SLICES  OTHER
// stdout: 690us          2        2      1         2            1         1       1     34
// stdout:
// stdout: System calls (count_syscalls, errinfo, syscall_latency): 1
// stdout: CALLS  FAILED   TIME  SYSCALL
// stdout:     1       1  540us  read
// stdout:
// stdout: CALLS   SHARE  NAME
// stdout:     1  100.0%  Web Content
// stdout:
// stdout: Switches (cpu_report, runq_latency, offcpu): 2, of which involuntary: 1
// stdout: SWITCHES  ON CPU  NAME
// stdout:        1       -  kworker/1:2
// stdout:        1       -  Web Content
// stdout:
// stdout: Disk I/O (io_latency, iosnoop): 1
// stdout: REQUESTS     SIZE   MEAN  DEVICE
// stdout:        1  4.00KiB  490us  8:16
// stdout:
// stdout: Slices (span_summary): 1
// stdout: COUNT   SELF  SLICE
// stdout:     1  590us  draw frame
// stdout:
// stdout: Other probes (dtq info): 34
// stdout: FIRINGS  PROBE
// stdout:       5  event:ftrace::tracing_mark_write
// stdout:       3  event:sched::sched_switch
// stdout:
// stdout: Not in this trace: processes, samples.
// stdout:
// stdout: Time: 1036801s
// stdout:
// stdout: Totals:
// stdout:     TIME  EVENTS  FIRST                    LAST
// stdout: 1036801s       3  2024-03-02 10:00:00 UTC  2024-03-14 10:00:01 UTC
// stdout:
// stdout: Names of events: 2
// stdout: EVENTS  SHARE  NAME
// stdout:      2  66.7%  read
// stdout:      1  33.3%  write
// stdout:
// stdout: Next:
// stdout:   dtq info FILE                                            # the fields of its events
// stdout:   dtq -r FILE -n 'event::: { @[args->FIELD] = count(); }'  # a count by one of them
// stdout:
// stdout: Time: not recorded
// stdout:
// stdout: Totals (process_tree):
// stdout: TIME  PROCESSES  THREADS  FORKS  EXECS  EXITS  CALLS  OTHER
// stdout:    -          1        1      0      1      0     16      0
// stdout:
// stdout: System calls (count_syscalls, errinfo, syscall_latency): 16
// stdout: CALLS  FAILED  TIME  SYSCALL
// stdout:     6       1     -  lseek
// stdout:
// stdout: CALLS  SHARE  NAME
// stdout:    15  93.8%  app
// stdout:
// stdout: Not in this trace: switches, samples, disk I/O, slices.
// stdout:
// stderr: dtq: ../../traces/system.ftrace: it does not tell the process of every thread; such a thread counts as a process of its own, with its tid as pid
