// A window has its start and not its end. BEGIN, ticks and END go by it, and progenyof() still knows
// of the fork that came before.
// run: dtq -q -s window.d -r first.strace --from 1s --to 3s
// run: dtq record -o - -r first.strace | dtq -q -s window.d -r - --from @1700000001.5
// run: dtq record -o - -r first.strace --to 1500ms | dtq -q -s window.d -r -
// run: dtq -q -s window.d -r first.strace --from 1m
// run: dtq -q -s window.d -r first.strace --from 2 --to 1
// run: dtq -q -s window.d -r first.strace --from 1.5ns
inline int now = timestamp / 1000000 % 100000;

BEGIN, END, tick-1s
{
	printf("%d %s\n", now, probename);
}

syscall:::entry
{
	printf("%d %s %d\n", now, probefunc, progenyof(100));
}
// stdout: 1000 BEGIN
// stdout: 1000 openat 1
// stdout: 2000 tick-1s
// stdout: 2000 write 1
// stdout: 3000 tick-1s
// stdout: 3000 END
// stdout:
// stdout: 1500 BEGIN
// stdout: 2000 write 1
// stdout: 2500 tick-1s
// stdout: 3000 close 1
// stdout: 3000 END
// stdout:
// stdout: 0 BEGIN
// stdout: 0 execve 1
// stdout: 500 clone 1
// stdout: 1000 tick-1s
// stdout: 1000 openat 1
// stdout: 1500 END
// stdout:
// stdout: 60000 BEGIN
// stdout: 60000 END
// stdout:
// stderr: dtq: the time window is empty: the trace ends after 3.000100000 s, at @1700000003.000100000
// stderr: dtq: error: --to must be later than --from
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: --from takes the time since the trace began, such as 1.5s or 200ms, a date such as 2026-03-14T23:58:00Z, or `@` and a time on the trace's clock, not `1.5ns`
// stderr: dtq: `dtq --help` lists the flags
// status: 2
