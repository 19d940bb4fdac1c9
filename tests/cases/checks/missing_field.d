// The verdict names the remedy for a field that some events lack.
// run: log() { echo '{"event":"r","v":1}'; echo '{"event":"r"}'; }
// run: log | dtq check -qs missing_field.d -r -; echo "status $?"
// run: log | dtq check -qs missing_field.d -r - --default v=0
event::: { assert(args->v < 2); }
// stdout:
// stdout: status 4
// stdout:
// stderr: dtq: error: missing_field.d:5:19: in event:::r: the trace does not show `args->v` for this event; test `present(args->v)` first
// stderr: FAILED: the script read a field that some events lack; test for it with `present()`, or give it a value with `--default FIELD=VALUE`
// stderr:   | missing_field.d:5:19: in event:::r: the trace does not show `args->v` for this event; test `present(args->v)` first
// stderr: dtq: failed 1 of 2 checks (status 4)
// stderr: dtq: passed 2 checks
