// A script can say that the trace does not allow a verdict.
// run: dtq check -r family.strace -n 'syscall::brk:entry { doubt("the heap is a mystery"); assert(1); }'
// stdout:
// stderr: dtq: warning: the heap is a mystery
// stderr: FAILED: the trace is damaged or incomplete; give `--allow damaged-input` if that is expected
// stderr:   | the heap is a mystery
// stderr: dtq: failed 1 of 2 checks (status 4)
// status: 4
