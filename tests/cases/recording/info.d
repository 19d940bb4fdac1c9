// run: dtq record -o - -r first.strace | dtq info -
// run: dtq info ../../traces/version1.dtq
// run: dtq info
// stdout: Format        dtq recording (strace log)
// stdout: Time span     3.000100000 s, from @1700000000.000000000 to @1700000003.000100000
// stdout: Began         2023-11-14 22:13:20 UTC
// stdout: $target       100
// stdout: Firings       16
// stdout: Losses        none
// stdout:
// stdout: Processes: 2
// stdout:        PID  THREADS    FIRINGS  NAME
// stdout:        100        1         10  sh
// stdout:        101        1          6  sh
// stdout:
// stdout: Probes that fired: 16
// stdout:    FIRINGS  PROBE                          FIELDS
// stdout:          1  proc:vmlinux::create           ppid args[0]->pr_pid args[0]->pr_ppid args[0]->pr_fname:string
// stdout:          1  proc:vmlinux::exec             ppid args[0]:string memory
// stdout:          1  proc:vmlinux::exec-success     ppid
// stdout:          1  proc:vmlinux::lwp-create       ppid args[0]->pr_lwpid args[0]->pr_pri args[1]->pr_pid args[1]->pr_ppid args[1]->pr_fname:string
// stdout:          1  proc:vmlinux::lwp-start        ppid
// stdout:          1  proc:vmlinux::start            ppid
// stdout:          1  syscall:vmlinux:clone:entry    ppid memory
// stdout:          1  syscall:vmlinux:clone:return   ppid memory
// stdout:          1  syscall:vmlinux:close:entry    ppid memory
// stdout:          1  syscall:vmlinux:close:return   ppid memory
// stdout:          1  syscall:vmlinux:execve:entry   ppid memory
// stdout:          1  syscall:vmlinux:execve:return  ppid memory
// stdout:          1  syscall:vmlinux:openat:entry   ppid memory
// stdout:          1  syscall:vmlinux:openat:return  ppid memory
// stdout:          1  syscall:vmlinux:write:entry    ppid memory
// stdout:          1  syscall:vmlinux:write:return   ppid memory
// stdout: Format        dtq recording (made trace)
// stdout: Architecture  aarch64
// stdout: Time span     9.496000000 s, from @0.004000000 to @9.500000000
// stdout: Began         1970-01-01 00:00:00 UTC
// stdout: $target       70
// stdout: Firings       66
// stdout: Losses        made: byte 9: the buffer was full; 12 events lost
// stdout:
// stdout: Processes: 2
// stdout:        PID  THREADS    FIRINGS  NAME
// stdout:         70        2         64  cat
// stdout:         80        1          2  $
// stdout:
// stdout: Probes that fired: 4
// stdout:    FIRINGS  PROBE                         FIELDS
// stdout:          2  event:app::résumé             args->text:string args->least args->most memory
// stdout:          1  profile:::profile-997         ustack:string memory
// stdout:         60  syscall:vmlinux:lseek:entry   vtimestamp memory
// stdout:          3  syscall:vmlinux:openat:entry  cpu memory
// stderr: dtq: it is made up
// stderr: dtq: error: `dtq info` needs a trace
// stderr: dtq: `dtq --help` lists the flags
// status: 2
