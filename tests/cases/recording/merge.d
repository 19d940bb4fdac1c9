// Both logs have a process 101, which is not the same one unless --shared-pids says so.
// run: dtq -q -s merge.d -r first.strace -r second.strace
// run: dtq record -o - -r first.strace -r second.strace --clock-offset +1s 2>/dev/null | dtq -q -s merge.d -r -
// run: dtq -q -s merge.d -r first.strace -r second.strace --shared-pids
// run: dtq -q -s merge.d -r first.strace --clock-offset -1800000000s
// run: dtq -q -s merge.d --clock-offset 1s -r first.strace
syscall::write:entry
{
	printf("%d %s pid %d of %d: %d %d\n", timestamp / 1000000 % 100000, execname, pid, ppid,
	    progenyof(100), progenyof(200));
}
// stdout: 1500 make pid 10000101 of 200: 0 1
// stdout: 2000 sh pid 101 of 100: 1 0
// stdout:
// stdout: 2000 sh pid 101 of 100: 1 0
// stdout: 2500 make pid 10000101 of 200: 0 1
// stdout:
// stdout: 1500 make pid 101 of 200: 0 1
// stdout: 2000 sh pid 101 of 100: 0 1
// stdout:
// stderr: dtq: the traces use the same process ids, so some have new ones: 101 of second.strace is now 10000101; give --shared-pids if they are the same processes
// stderr: dtq: the traces use the same process ids, so some have new ones: 101 of second.strace is now 10000101; give --shared-pids if they are the same processes
// stderr: dtq: error: the clock offset moves first.strace to before time 0, or too far on; move the others instead
// stderr: dtq: error: --clock-offset goes after the trace that it is for, and only once
// stderr: dtq: `dtq --help` lists the flags
// status: 2
