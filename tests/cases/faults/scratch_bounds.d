// Scratch memory cannot be reached past its end, or after its firing.
BEGIN { p = (char *)alloca(8); p[7] = 1; }
BEGIN { q = (char *)alloca(8); q[4096] = 1; }
BEGIN { bcopy("a string of some length", alloca(8), 20); }
BEGIN { exit(0); }
END { trace(*p); }
// stdout:
// stderr: dtq: error: scratch_bounds.d:3:32: in dtrace:::BEGIN: invalid address (0xd400000000001008)
// stderr: dtq: error: scratch_bounds.d:4:9: in dtrace:::BEGIN: invalid address (0xd400000000000018)
// stderr: dtq: error: scratch_bounds.d:6:13: in dtrace:::END: invalid address (0xd400000000000000): not within what this firing got from alloca() or copyin()
