// A report's CSV has its tables' columns, and none of the aggregations that it works with. Its JSON
// has only those that its text shows, or that give a flame graph its stacks.
// run: show() {
// run:   dtq -r "$@" --format csv 2>/dev/null | head -1
// run:   dtq -r "$@" --format json 2>&1 | grep -o -e '"table":"[a-z_]*","columns' -e '"name":"[a-z_]*","function' |
// run:     cut -d'"' -f2,4 | uniq | tr '"\n' ': '; echo
// run: }
// run: for script in cpu_report microstates offcpu runq_latency sys_stat thread_sched intr_stat; do
// run:   show two_cpus.ftrace -s $script; done
// run: show three_faults.perf_script -s page_faults
// run: show ten_samples.perf_script -s profile interval=50ms
// run: show ../scripts/intervals.jsonl -s intervals
// run: show ../scripts/contention.ftrace -s lock_report
// run: show ../../traces/clang.json -s span_summary
// stdout: table,ELAPSED,CPUS,DISPATCHES,BETWEEN DISPATCHES,AFFINITY,KIND,TIME,OF TOTAL,OF BUSY,CPU,APPLICATION,KERNEL,FIRST,SECOND,DISPATCH,UNKNOWN,IDLE,NOT TRACED,COUNT,MIN,MEAN,MAX,PID,TID,NAME,TOTAL,OTHER,THREADS,CALL,PARTIAL,HANDLER
// stdout: table:cpu_summary table:cpu_kinds table:cpu_shares table:cpu_waits table:cpu_threads table:cpu_names table:cpu_calls table:cpu_handlers table:cpu_processes table:cpu_process_dispatches table:cpu_process_calls $
// stdout: PID,TID,NAME,TIME,USR,SYS,UNK,FLT,LCK,SLP,LAT,VCX,ICX,SCL,SIG
// stdout: table:microstates $
// stdout: table,NAME,STATE,TIME,WAITS,UNENDED,LONGEST,KERNEL STACK,USER STACK
// stdout: table:offcpu table:offcpu_stacks name:stacks_us $
// stdout: table,AT,NAME,TID,WAITED,WAITS,TOTAL,MEAN,MEDIAN,P99,MAX,timestamp,key1,low,high,value
// stdout: table:runq name:histogram $
// stdout: AT,RUNQ,BUSY,USR,SYS,IDLE,SYSCALL,CSW,ICSW,INTR,FAULT,MAJOR,KIB IN,KIB OUT,SCAN,FORK,EXEC
// stdout: table:rates $
// stdout: table,AT,AFTER,TID,CPU,NAME,EVENT,RUNS,PREEMPTED,SLEEPS,CPU MOVES,NODE MOVES
// stdout: table:sched_log table:sched_threads $
// stdout: AT,CPU,KIND,HANDLER,COUNT,PER S,TIME,OF CPU,MEAN,MAX
// stdout: table:interrupts $
// stdout: table,PID,NAME,FAULTS,MAJOR,PAGES,TIME,STACK
// stdout: table:faults table:fault_stacks $
// stdout: table,AT,SHARE,CHANGE,SO FAR,FUNCTION,SAMPLES,CPU
// stdout: table:profile_snapshots table:profile_cpus table:profile $
// stdout: table,COUNT,TOTAL,MEAN,MIN,P50,P90,P99,MAX,DEPTH,INTERVAL,TIME,AT,PID,TID,END TID,KEY,LACKS,timestamp,key1,low,high,value
// stdout: table:intervals table:worst_intervals name:nanoseconds table:unmatched table:first_unmatched $
// stdout: table,ELAPSED,CPUS,USER LOCKS,KERNEL LOCKS WAITED FOR,CPU,TYPE,HELD,HELD ON CPU,BLOCKED,BLOCKED ON CPU,SPUN,SPUN ON CPU,COUNT,TOTAL,MEAN,MAX,CROSS-SECTION,STATE,PROBLEM,LOCK,STACK
// stdout: table:lock_summary table:lock_cpus table:kernel_locks $
// stdout: table,COUNT,SELF,SHARE,TOTAL,MEAN,MAX,SLICE,ASYNCHRONOUS SPAN
// stdout: table:slices $
