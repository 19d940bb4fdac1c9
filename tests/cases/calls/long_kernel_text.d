// Past the events that are read before a script is compiled, a call's values are read only if it
// needs them. The answers are the same either way, and at the start of a second, where the task's
// columns are parsed anew.
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT
// run: awk 'BEGIN { for (i = 0; i < 120000; i++) { t = sprintf("%d.%06d", 5 + i / 50000, i % 50000 * 20); n = i % 3; who = i < 110000 ? "cat" : "dd"; printf "%16s-%d [00%d] ..... %s: sys_enter: NR %d (3, 0, 0, 0, 0, 0)\n%16s-%d [00%d] ..... %s: sys_exit: NR %d = 2\n", who, 7 + n, n, t, n, who, 7 + n, n, t, n } }' > raw
// run: sed 's/sys_enter: NR . (.*/sys_read(fd: 3)/; s/sys_exit: .*/sys_read -> 0x2/' raw > named
// run: sed -E 's/^(.{16})-(.) (.{5}) .{5} ([^ ]*) /\1 \2 \3 \4 raw_syscalls:/' raw > script
// run: for file in raw script named; do dtq -r $file --arch x86_64 -s "$here"/long_kernel_text.d; done
// run: dtq -qr raw --arch x86_64 -n 'syscall:::entry { @ = count(); } syscall:::return { @results = sum(arg0); }'
// run: dtq -qr script --arch x86_64 -n 'syscall:::entry { @ = sum(arg0); } event:::sys_exit { @results = sum(args->ret); }'
#pragma D option quiet
syscall:::entry { @calls[execname, tid, probefunc] = count(); @last = max(timestamp); }
END { printa("%s %d %s %@d\n", @calls); printa("%@d\n", @last); }
// stdout: dd 7 read 3333
// stdout: dd 8 write 3333
// stdout: dd 9 open 3334
// stdout: cat 9 open 36666
// stdout: cat 7 read 36667
// stdout: cat 8 write 36667
// stdout: 7399980000
// stdout:
// stdout: dd 7 read 3333
// stdout: dd 8 write 3333
// stdout: dd 9 open 3334
// stdout: cat 9 open 36666
// stdout: cat 7 read 36667
// stdout: cat 8 write 36667
// stdout: 7399980000
// stdout:
// stdout: dd 7 read 3333
// stdout: dd 8 read 3333
// stdout: dd 9 read 3334
// stdout: cat 9 read 36666
// stdout: cat 7 read 36667
// stdout: cat 8 read 36667
// stdout: 7399980000
// stdout:
// stdout:
// stdout:            120000
// stdout:            240000
// stdout:
// stdout:            360000
// stdout:            240000
// stderr: dtq: raw: it does not tell the process of every thread; such a thread counts as a process of its own, with its tid as pid
// stderr: dtq: script: it does not tell the process of every thread; such a thread counts as a process of its own, with its tid as pid
// stderr: dtq: named: it does not tell the process of every thread; such a thread counts as a process of its own, with its tid as pid
