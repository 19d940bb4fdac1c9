// The start of a name does not pass for the whole of it.
// args: -q -x strsize=32 -r cut_names.strace
syscall::openat:return { printf("%s\n%s\n", curpsinfo->pr_psargs, fds[arg0].fi_pathname); }
// stdout: app --a-long-opt... x ...
// stdout: /a/path/that/is/longer/than/a...
// stdout:
// stderr: dtq: warning: 1 string read only in part, since the trace holds no more (strace keeps more with -s, and a live run with -x copysize)
