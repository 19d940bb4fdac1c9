// app waits from 7 to 17, and from 19 to the end at 20. In the other trace, worker is preempted for
// 6 ms.
// run: dtq -s offcpu -r three_faults.perf_script
// run: dtq -s offcpu -r three_faults.perf_script least=2ms | head -2
// run: dtq -s offcpu -r two_cpus.ftrace state=preempt | head -3
// run: dtq -s offcpu -r three_faults.perf_script --format folded
// run: dtq -s offcpu -r three_faults.perf_script top=1 --format folded | wc -l
// run: dtq -s offcpu -r three_faults.perf_script top=1 --format csv 2>/dev/null
// run: dtq -s offcpu -r three_faults.perf_script top=1 --format markdown | grep -c '^|'
// run: dtq -s offcpu -r three_faults.perf_script least=1s
// stdout: NAME  STATE    TIME  WAITS  UNENDED  LONGEST
// stdout: app   sleep  11.0ms      2        1   10.0ms
// stdout:
// stdout: By stack
// stdout: NAME  STATE    TIME
// stdout: app   sleep  10.0ms
// stdout:     vmlinux`__schedule+0x8
// stdout:     vmlinux`io_schedule+0x8
// stdout:     vmlinux`filemap_fault+0x8
// stdout:     app`scan+0x8
// stdout:     app`main+0x8
// stdout: app   sleep  1.00ms
// stdout:     vmlinux`__schedule+0x8
// stdout:     vmlinux`pipe_read+0x8
// stdout:     app`wait_for_input+0x8
// stdout:     app`main+0x8
// stdout:
// stdout: NAME  STATE    TIME  WAITS  UNENDED  LONGEST
// stdout: app   sleep  10.0ms      1        0   10.0ms
// stdout: NAME    STATE      TIME  WAITS  UNENDED  LONGEST
// stdout: worker  preempt  6.00ms      1        0   6.00ms
// stdout: Not recorded: user stacks.
// stdout: app;sleep;app`main;app`scan;vmlinux`filemap_fault;vmlinux`io_schedule;vmlinux`__schedule 10000
// stdout: app;sleep;app`main;app`wait_for_input;vmlinux`pipe_read;vmlinux`__schedule 1000
// stdout: 2
// stdout: table,NAME,STATE,TIME,WAITS,UNENDED,LONGEST,KERNEL STACK,USER STACK
// stdout: offcpu,app,sleep,11000000,2,1,10000000,,
// stdout: offcpu_stacks,app,sleep,10000000,,,,"vmlinux`filemap_fault+0x8;vmlinux`io_schedule+0x8;vmlinux`__schedule+0x8","app`main+0x8;app`scan+0x8"
// stdout: 6
// stdout: No such wait was seen.
// stdout:
