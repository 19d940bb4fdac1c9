// No fault hides a failure: not a later one, nor one in its own message.
BEGIN { zero = 0; assert(zero, "first"); trace(1 / zero); }
BEGIN { assert(zero, "%d", 1 / zero); }
BEGIN { speculate(speculation()); assert(zero, "never committed"); }
BEGIN { exit(0); }
// stdout:
// stderr: dtq: faults.d:2:19: assertion `zero` failed: first (zero = 0), in BEGIN
// stderr: dtq: error: faults.d:2:48: in dtrace:::BEGIN: divide-by-zero
// stderr: dtq: faults.d:3:9: assertion `zero` failed: zero = 0, in BEGIN
// stderr: dtq: error: faults.d:3:28: in dtrace:::BEGIN: divide-by-zero
// stderr: dtq: faults.d:4:35: assertion `zero` failed: never committed (zero = 0), in BEGIN
// status: 3
