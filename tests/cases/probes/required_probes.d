// require() and refuse() end the compile, even under -Z.
// run: dtq -Zqn 'BEGIN { require("syscall:::entry"); require("timestamp"); trace("ran"); }' -r files.strace
// run: dtq -Zqn 'BEGIN { require("sched:::on-cpu"); }' -r files.strace; echo "status $?"
// run: dtq -qn 'BEGIN { require("ustack", "syscall:::entry"); }' -r files.strace
// run: dtq -qn 'BEGIN /!recorded("io:::")/ { refuse("this needs disks"); }' -r files.strace
// run: dtq -qn 'BEGIN { require("io"); }' -r files.strace
// run: dtq -qn 'BEGIN { refuse(execname); }' -r files.strace
// run: dtq -qn 'io:::start /args[0]->b_bcount/ { }' -r files.strace
// stdout: ran
// stdout: status 1
// stderr: <command line>:1:17: error: `sched:::on-cpu` matches no probe in this strace log
// stderr:     1 | BEGIN { require("sched:::on-cpu"); }
// stderr:       |                 ^~~~~~~~~~~~~~~~
// stderr:       = strace sees only system calls, signals and exits; record with `perf record`; `dtq -l` lists a trace's probes
// stderr: <command line>:1:17: error: this strace log does not hold user stacks
// stderr:     1 | BEGIN { require("ustack", "syscall:::entry"); }
// stderr:       |                 ^~~~~~~~
// stderr:       = record with `strace -k`
// stderr: <command line>:1:30: error: this needs disks
// stderr:     1 | BEGIN /!recorded("io:::")/ { refuse("this needs disks"); }
// stderr:       |                              ^~~~~~~~~~~~~~~~~~~~~~~~~~
// stderr: <command line>:1:17: error: require() takes the name of a fact, as a string literal
// stderr:     1 | BEGIN { require("io"); }
// stderr:       |                 ^~~~
// stderr:       = they are "timestamp", "walltimestamp", "vtimestamp", "cpu", "ppid", "uid", "gid", "memory", "stack", "ustack", "lgrp", "chip", fields such as "args->name", and probes such as "io:::start"
// stderr: <command line>:1:16: error: refuse() takes a string literal here
// stderr:     1 | BEGIN { refuse(execname); }
// stderr:       |                ^~~~~~~~
// stderr: <command line>:1:1: error: `io:::start` matches no probe in this strace log
// stderr:     1 | io:::start /args[0]->b_bcount/ { }
// stderr:       | ^~~~~~~~~~
// stderr:       = it has no provider `io`; `dtq -l` lists a trace's probes, and -Z lets a description match none
// status: 1
