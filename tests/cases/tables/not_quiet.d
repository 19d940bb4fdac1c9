// args: -r ../checks/old.strace
// A clause that only adds rows prints no line for its probe.
syscall::write:entry { row("writes", "SIZE", arg2); }
syscall::close:entry { trace(arg0); row("closes", "FD", arg0); }
// stdout: SIZE
// stdout: 4096
// stdout:  100
// stdout: CPU     ID                    FUNCTION:NAME
// stdout:   -     86                      close:entry                    3
// stdout: FD
// stdout:  3
// stdout:
// stdout:
// stderr: dtq: the script matched 2 probes
