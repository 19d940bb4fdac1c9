// A system call is a slice with the fields of both ends. One that never returns is marked.
// run: dtq dump --format chrome calls.strace -n syscall:::
// run: dtq dump --format chrome untimed.strace -n syscall:::
// stdout: {"traceEvents":[
// stdout: {"ph":"M","pid":7,"tid":7,"name":"thread_name","args":{"name":"<unknown>"}},
// stdout: {"ph":"M","pid":7,"tid":7,"name":"process_name","args":{"name":"<unknown>"}},
// stdout: {"ph":"X","pid":7,"tid":7,"name":"openat","cat":"syscall","ts":0.000,"dur":100.000,"args":{"*arg1":"/etc/\"one\"","arg0":-100,"arg1":9065746049913585664,"at end":{"*0x7dd0000001000000":"/etc/\"one\"","arg0":-1,"arg1":-1,"errno":2}}},
// stdout: {"ph":"X","pid":7,"tid":7,"name":"exit_group","cat":"syscall","ts":1000.000,"dur":1000.000,"args":{"arg0":0,"unfinished":true}}
// stdout: ],
// stdout: "displayTimeUnit":"ns","baseTimeNanoseconds":1700000000000000000,"otherData":{"origin":"1700000000000000000","losses":[]}}
// stdout: {"traceEvents":[
// stdout: {"ph":"M","pid":0,"tid":0,"name":"thread_name","args":{"name":"<unknown>"}},
// stdout: {"ph":"M","pid":0,"tid":0,"name":"process_name","args":{"name":"<unknown>"}},
// stdout: {"ph":"X","pid":0,"tid":0,"name":"close","cat":"syscall","ts":0,"dur":1,"args":{"arg0":3,"at end":{"arg0":0}}},
// stdout: {"ph":"X","pid":0,"tid":0,"name":"close","cat":"syscall","ts":2,"dur":1,"args":{"arg0":4,"at end":{"arg0":0}}}
// stdout: ],
// stdout: "displayTimeUnit":"ns","otherData":{"origin":"0","losses":[]}}
// stderr: dtq: calls.strace: the log does not name every thread, so execname is "<unknown>" for some; record with `strace -Y`, or from the start with %process included in `-e trace=`
// stderr: dtq: the trace has no timestamps, so its events are put a microsecond apart
// stderr: dtq: untimed.strace: the log does not give the first process's id, so its pid and tid are 0; record with `strace -f -o FILE`
// stderr: dtq: untimed.strace: the log does not name every thread, so execname is "<unknown>" for some; record with `strace -Y`, or from the start with %process included in `-e trace=`
