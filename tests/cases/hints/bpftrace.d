// What bpftrace spells otherwise gets D's spelling.
// run: hint() { dtq -r ../../traces/requests.csv -n "$1" 2>&1 | sed -n 's/^ *= //p'; }
// run: hint 'tracepoint:syscalls:sys_enter_openat { @ = count(); }'
// run: hint 'tracepoint:syscalls:sys_exit_* { @[probe] = count(); }'
// run: hint 'tracepoint:raw_syscalls:sys_enter { @[comm] = count(); }'
// run: hint 't:sched:sched_switch { @ = count(); }'
// run: hint 'kprobe:vfs_read { @ = count(); }'
// run: hint 'kretprobe:vfs_read { @ = count(); }'
// run: hint 'rawtracepoint:sched_switch { @ = count(); }'
// run: hint 'uprobe:/bin/bash:readline { @ = count(); }'
// run: hint 'uretprobe:libc:malloc { @ = count(); }'
// run: hint 'usdt:/usr/bin/node:node:gc__start { @ = count(); }'
// run: hint 'interval:s:1 { exit(0); }'
// run: hint 'profile:hz:99 { @[kstack] = count(); }'
// run: hint 'software:faults:1 { @ = count(); }'
// run: hint 'BEGIN { @[comm] = count(); }'
// run: hint 'event::: { self->t = nsecs; }'
// run: hint 'event::: { printf("%s\n", str(args->path)); }'
// run: hint 'event::: { @ = hist(args->bytes); }'
// run: hint 'event::: { @ = lhist(args->bytes, 0, 100, 10); }'
// run: hint 'event::: { @ = stats(args->bytes); }'
// run: hint 'event::: /retval < 0/ { @ = count(); }'
// run: hint 'event::: { $x = 1; }'
// run: hint 'event::: { @x++; }'
// run: hint 'event::: { @x[execname] += args->bytes; }'
// run: hint 'event::: { @x[1] = 5; }'
// run: hint 'event::: { @start[tid] = nsecs; }'
// run: hint 'event::: /@start[tid]/ { exit(0); }'
// run: hint 'event::: { @x = count(); print(@x); }'
// run: hint 'event::: { @x[1] = count(); delete(@x[1]); }'
// run: hint 'event::: { @[kstack] = count(); }'
// run: hint 'event::: { @[ustack] = count(); }'
// run: hint 'event::: { @[args.path] = count(); }'
// run: hint 'event::: { trace((uint64)pid); }'
// run: hint 'event::: { exit(); }'
// run: hint 'event::: /args->bytes > 10ms/ { @ = count(); }'
// stdout: write `syscall::openat:entry`
// stdout: write `syscall::*:return`
// stdout: write `syscall:::entry`
// stdout: write `event:sched::sched_switch`
// stdout: write `fbt::vfs_read:entry`
// stdout: write `fbt::vfs_read:return`
// stdout: write `event:::sched_switch`
// stdout: write `pid$target:bash:readline:entry`
// stdout: write `pid$target:libc:malloc:return`
// stdout: write `PROVIDER$target:::NAME`, with `-` for `__` in the name
// stdout: write `tick-1s`
// stdout: write `profile-99hz`
// stdout: `profile-997` samples the CPU, and `vminfo:::` has the page faults
// stdout: write `execname`
// stdout: write `timestamp`, or `walltimestamp` for the time since 1970
// stdout: `copyinstr(address)` reads a string; a field such as `args->path` is one already
// stdout: write `@ = quantize(value)`
// stdout: write `@ = lquantize(value, from, to, step)`
// stdout: give `count()`, `avg(value)` and `sum(value)` an aggregation each
// stdout: at a system call's `return` it is `arg0`, with any error in `errno`; at a function's, `arg1`
// stdout: a variable for one firing is written `this->x`
// stdout: write `@x = count()`
// stdout: write `@x[execname] = sum(args->bytes)`
// stdout: only count(), sum(x) and their kin feed an aggregation; a plain value goes in a variable, as in `name[1] = ...`
// stdout: to keep a value for each thread, write `self->start = ...`
// stdout: a value for each thread is kept in `self->start`
// stdout: write `printa(@x)`
// stdout: assigning 0 frees a variable: `name[key] = 0;`. `trunc(@name)` empties an aggregation
// stdout: write `stack()`
// stdout: write `ustack()`
// stdout: write `args->path`
// stdout: the integer types end in `_t`, as `uint64_t` does
// stdout: write `exit(0)`
// stdout: a time is a number of nanoseconds, and a millisecond is 1000000 of them
