// The least integer divided by -1 is a fault. Its remainder is 0.
BEGIN { least = 1L << 63; minus = -1; }
BEGIN { printf("%d\n", least / minus); }
BEGIN { printf("%d\n", least % minus); }
BEGIN { exit(0); }
// stdout: 0
// stdout:
// stderr: dtq: error: least_by_minus_one.d:3:24: in dtrace:::BEGIN: overflow: the result does not fit in 64 bits with a sign
