// Two scripts that count into one aggregation are told of it.
syscall::write:entry { @calls = count(); self->seen = 1; this->size = arg2; }
// run: dtq check -q -r old.strace -s shared_names.d -n 'syscall::close:entry { @calls = count(); self->seen++; this->size = 0; }'
// stdout:
// stdout:                 3
// stderr: dtq: warning: <command line> and shared_names.d assign to `@calls`, which they share; rename it if each means its own
// stderr: dtq: warning: <command line> and shared_names.d assign to `self->seen`, which they share; rename it if each means its own
// stderr: dtq: warning: there is no assert() and no --baseline, so nothing in the trace can fail this check
// stderr: dtq: passed 1 check
