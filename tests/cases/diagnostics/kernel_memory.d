// What needs the kernel's memory is refused, with the nearest alternative.
// run: dtq -n 'BEGIN { trace(`jiffies); }'
// run: dtq -n 'BEGIN { trace(vmlinux`max_pfn); }'
// run: dtq -n 'BEGIN { trace(curthread->comm); }'
// run: dtq -n 'BEGIN { trace(((struct file *)arg0)->f_flags); }'
// run: dtq -n 'BEGIN { trace(mutex_owned(arg0)); }'
// run: dtq -n 'BEGIN { trace(d_path(arg0)); }'
// run: dtq -n 'BEGIN { trace(uregs[0]); }'
// run: dtq -n 'BEGIN { copyoutstr("a", arg0, 1); }'
// stderr: <command line>:1:15: error: this symbol needs the kernel's memory, which a trace does not hold
// stderr:     1 | BEGIN { trace(`jiffies); }
// stderr:       |               ^~~~~~~~
// stderr:       = for the time, use `timestamp` or `walltimestamp`
// stderr: <command line>:1:15: error: this symbol needs the kernel's memory, which a trace does not hold
// stderr:     1 | BEGIN { trace(vmlinux`max_pfn); }
// stderr:       |               ^~~~~~~~~~~~~~~
// stderr:       = record a tracepoint that has the value, and read it as `args->FIELD`; for a constant, pass a macro argument
// stderr: <command line>:1:15: error: a thread's structure is in the kernel's memory, which a trace does not hold
// stderr:     1 | BEGIN { trace(curthread->comm); }
// stderr:       |               ^~~~~~~~~~~~~~~
// stderr:       = use `pid`, `tid`, `ppid`, `execname` or `cpu`, or `curpsinfo` and `curlwpsinfo`
// stderr: <command line>:1:15: error: `struct file` is not defined
// stderr:     1 | BEGIN { trace(((struct file *)arg0)->f_flags); }
// stderr:       |               ^~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// stderr:       = dtq knows none of the kernel's types; define it in the script, or include it with -C
// stderr: <command line>:1:15: error: `mutex_owned` needs the kernel's memory, which a trace does not hold
// stderr:     1 | BEGIN { trace(mutex_owned(arg0)); }
// stderr:       |               ^~~~~~~~~~~
// stderr:       = record the tracepoints `lock:contention_*`, and use `event:lock::contention_begin`
// stderr: <command line>:1:15: error: `d_path` needs the kernel's memory, which a trace does not hold
// stderr:     1 | BEGIN { trace(d_path(arg0)); }
// stderr:       |               ^~~~~~
// stderr:       = take paths from `copyinstr()` at `syscall::openat:entry`
// stderr: <command line>:1:15: error: `uregs` needs the kernel's memory, which a trace does not hold
// stderr:     1 | BEGIN { trace(uregs[0]); }
// stderr:       |               ^~~~~
// stderr:       = read what the probe carries: `arg0` to `arg9`, or `args`
// stderr: <command line>:1:9: error: `copyoutstr` must act while the event happens, and dtq's clauses run after it
// stderr:     1 | BEGIN { copyoutstr("a", arg0, 1); }
// stderr:       |         ^~~~~~~~~~
// stderr:       = use `exit()` to end the run, or `system()` to start a command
// status: 1
