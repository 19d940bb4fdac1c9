// A description that matches nothing is an error with a hint, unless -Z allows it.
// run: dtq -q -n 'ip:::send { }'
// run: dtq -q -n 'syscall::opnat:entry { }' -r files.strace
// run: dtq -q -n 'sched:::on-cpu { }' -r files.strace
// run: dtq -q -n 'a:b:c:d:e { }'
// run: dtq -q -n 'sched:::on-cpu { } END { trace("ran"); }' -r files.strace -Z
// stdout: ran
// stderr: <command line>:1:1: error: `ip:::send` matches no probe in this live trace
// stderr:     1 | ip:::send { }
// stderr:       | ^~~~~~~~~
// stderr:       = it has no provider `ip`; `dtq -l` lists a trace's probes, and -Z lets a description match none
// stderr: <command line>:1:1: error: `syscall::opnat:entry` matches no probe in this strace log
// stderr:     1 | syscall::opnat:entry { }
// stderr:       | ^~~~~~~~~~~~~~~~~~~~
// stderr:       = did you mean `syscall::openat:entry`?
// stderr: <command line>:1:1: error: `sched:::on-cpu` matches no probe in this strace log
// stderr:     1 | sched:::on-cpu { }
// stderr:       | ^~~~~~~~~~~~~~
// stderr:       = strace sees only system calls, signals and exits; record with `perf record`; `dtq -l` lists a trace's probes, and -Z lets a description match none
// stderr: <command line>:1:1: error: this probe description has too many parts
// stderr:     1 | a:b:c:d:e { }
// stderr:       | ^~~~~~~~~
// stderr:       = they are provider:module:function:name
