// A report's CSV has plain numbers and only the columns of its tables, and its JSON has none of its
// working aggregations.
// run: csv() { dtq --format csv -s "$@" 2>/dev/null | head -n 3; }
// run: csv count_syscalls -r long.strace
// run: csv syscall_latency -r build.strace
// run: csv opensnoop -r build.strace
// run: csv process_tree -r build.strace
// run: csv iosnoop -r disks.ftrace
// run: csv syscall_stacks -r callers.strace
// run: csv summary -r ../../traces/requests.jsonl
// run: for script in errinfo io_pattern rw_by_file summary syscall_time no_fd_leaks no_writes_outside; do
// run:   echo "$script:" $(dtq --format json -s $script -r build.strace 2>/dev/null | grep -Eo '"type":"(aggregation|table","table":"\w+)' | cut -d '"' -f 4,8 | tr '"' ' ')
// run: done
// stdout: PID,NAME,SYSCALL,CALLS/S,CALLS,TIME
// stdout: 10,app,getpid,2,10,5000000000
// stdout: 10,<unknown>,execve,0.2,1,5000000000
// stdout: SYSCALL,CALLS,TOTAL,SHARE,MEAN,MEDIAN,P99,MAX
// stdout: execve,4,3010000,71.3101160862355,752500,1000000,1000000,1000000
// stdout: fork,4,400000,9.476427386875148,100000,100000,100000,100000
// stdout: TIME,PID,NAME,RESULT,FD,MODE,PATH
// stdout: 20010000,100,make,ENOENT,,r,/src/GNUmakefile
// stdout: 30030000,100,make,ok,3,r,/src/Makefile
// stdout: PID,PPID,START,TIME,END,STATUS,COMMAND
// stdout: 100,,,1000000000,exited,1,make all
// stdout: 101,100,100100000,300000000,exited,2,  cc a.c
// stdout: TIME,PID,NAME,DEVICE,OP,SECTOR,BYTES,LATENCY,RESULT
// stdout: 0,,,8:0,write,64,4096,,ok
// stdout: 3100000,100,db,8:0,read,4096,8192,1100000,ok
// stdout: SYSCALL,CALLS,SHARE,NAME,STACK
// stdout: write,2,66.66666666666667,app,"app`main+0x20;app`put+0x8;libc.so.6`write+0x10"
// stdout: write,1,33.333333333333336,app,"app`main+0x40;app`warn+0x4;libc.so.6`write+0x10"
// stdout: table,TIME,EVENTS,FIRST,LAST,SHARE,NAME
// stdout: summary_totals,1036801250000000,3,2024-03-02 10:00:00 UTC,2024-03-14 10:00:01 UTC,,
// stdout: summary_events,,2,,,66.66666666666667,read
// stdout: errinfo: table error_totals table errors
// stdout: io_pattern: table transfers
// stdout: rw_by_file: table files
// stdout: summary: table summary_totals table summary_calls table summary_callers
// stdout: syscall_time: table call_times
// stdout: no_fd_leaks: table leaks
// stdout: no_writes_outside: table writes_outside
