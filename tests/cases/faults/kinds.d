// Each kind of fault names its line, and tells ERROR its kind in arg4 and its value in arg5.
#pragma D option scratchsize=64
int row[4];

BEGIN { zero = 0; four = 4; least = 1L << 63; }
BEGIN { x = 1 % zero; }
BEGIN /1 / zero/ { }
BEGIN { x = *(int *)NULL; }
BEGIN { *(int *)0x1000 = 1; }
BEGIN { x = row[four]; }
BEGIN { row[-four] = 1; }
BEGIN { p = alloca(four * 100); }
BEGIN { s = stringof ((char *)0x2000); }
BEGIN { exit(0); }
ERROR { printf("kind %d, value %d\n", arg4, arg5); }
// stdout: kind 4, value 0
// stdout: kind 4, value 0
// stdout: kind 1, value 0
// stdout: kind 1, value 4096
// stdout: kind 11, value 4
// stdout: kind 11, value -4
// stdout: kind 5, value 400
// stdout: kind 1, value 8192
// stdout:
// stderr: dtq: error: kinds.d:6:13: in dtrace:::BEGIN: divide-by-zero
// stderr: dtq: error: kinds.d:7:8: in dtrace:::BEGIN: divide-by-zero
// stderr: dtq: error: kinds.d:8:13: in dtrace:::BEGIN: invalid address (0x0): a NULL pointer, or a string that is not set
// stderr: dtq: error: kinds.d:9:9: in dtrace:::BEGIN: invalid address (0x1000)
// stderr: dtq: error: kinds.d:10:13: in dtrace:::BEGIN: index out of bounds (4)
// stderr: dtq: error: kinds.d:11:9: in dtrace:::BEGIN: index out of bounds (-4)
// stderr: dtq: error: kinds.d:12:13: in dtrace:::BEGIN: out of scratch space for 400 bytes: raise it with -x scratchsize
// stderr: dtq: error: kinds.d:13:31: in dtrace:::BEGIN: invalid address (0x2000): this event came with no bytes from there
