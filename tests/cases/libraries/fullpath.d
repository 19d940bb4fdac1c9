// Until the trace tells the working directory, paths are relative to the one at its start.
// args: -q -r paths.strace
syscall::unlinkat:entry { printf("%s %s\n", fullpath(copyinstr(arg1), arg0), fullpath("x")); }
// stdout: first x
// stdout: sub/../second sub/x
// stdout: sub/deep/third sub/x
// stdout: <unknown>/fourth sub/x
// stdout: /tmp/fifth sub/x
// stdout: <unknown>/sixth <unknown>/x
// stdout: /srv/seventh /srv/x
// stdout:
