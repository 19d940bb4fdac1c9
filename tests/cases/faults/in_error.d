// A fault in ERROR is reported, and does not fire ERROR again.
BEGIN { zero = 0; errors = 0; x = 1 / zero; }
ERROR { errors++; x = 2 / zero; }
BEGIN { printf("%d\n", errors); exit(0); }
// stdout: 1
// stdout:
// stderr: dtq: error: in_error.d:2:35: in dtrace:::BEGIN: divide-by-zero
// stderr: dtq: error: in_error.d:3:23: in dtrace:::ERROR: divide-by-zero
