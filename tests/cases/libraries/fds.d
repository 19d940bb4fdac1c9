// Descriptors are followed through opens, copies, forks and execs.
// args: -q -r descriptors.strace
syscall::fsync:entry
{
	printf("%d %2d: %s = %s + %s, %s, flags %d\n", pid, arg0, fds[arg0].fi_pathname,
	    fds[arg0].fi_dirname, fds[arg0].fi_name, fds[arg0].fi_fs, fds[arg0].fi_oflags);
}
// stdout: 400  0: <unknown> = <unknown> + <unknown>, <unknown>, flags -1
// stdout: 400 -1: <none> = <none> + <none>, <unknown>, flags -1
// stdout: 400  1: /srv/logs/a.log = /srv/logs + a.log, <unknown>, flags 65
// stdout: 400  3: early.txt = . + early.txt, <unknown>, flags 0
// stdout: 400  7: <unknown>/c = <unknown> + c, <unknown>, flags 0
// stdout: 400  8: <pipe> = <none> + <pipe>, pipefs, flags 0
// stdout: 400 11: <socket> = <none> + <socket>, sockfs, flags 2050
// stdout: 400 20: /srv/data/link/../b = /srv/data/link/.. + b, <unknown>, flags 2
// stdout: 401  4: /srv/logs/a.log = /srv/logs + a.log, <unknown>, flags 65
// stdout: 401  1: /srv/logs/a.log = /srv/logs + a.log, <unknown>, flags 65
// stdout: 401  3: <unknown> = <unknown> + <unknown>, <unknown>, flags -1
// stdout: 401  4: <unknown> = <unknown> + <unknown>, <unknown>, flags -1
// stdout: 401 10: <pipe> = <none> + <pipe>, pipefs, flags 1
// stdout: 401 20: <unknown> = <unknown> + <unknown>, <unknown>, flags -1
// stdout: 401  6: <unknown> = <unknown> + <unknown>, <unknown>, flags -1
// stdout: 400  3: early.txt = . + early.txt, <unknown>, flags 0
// stdout:
// stderr: dtq: descriptors.strace: the log ends while its command is still running
