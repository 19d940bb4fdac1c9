// A whole part that the type cannot hold is a fault, never another number.
BEGIN { zero = 0.0; printf("%d %d %d\n", (char)(zero + 127.9), (uint8_t)(zero - 0.9), (int64_t)(zero - 9223372036854775808.0)); }
BEGIN { trace((char)(zero + 128)); }
BEGIN { trace((uint64_t)(zero - 1)); }
BEGIN { trace((int64_t)9223372036854775808.0); }
BEGIN { trace((int)(zero / zero)); }
ERROR { printf("%d\n", arg4 == DTRACEFLT_BADCAST); }
BEGIN { exit(0); }
// stdout: 127 0 -9223372036854775808
// stdout: 1
// stdout: 1
// stdout: 1
// stdout: 1
// stdout:
// stderr: dtq: error: casts.d:3:22: in dtrace:::BEGIN: 128 does not fit in this integer type
// stderr: dtq: error: casts.d:4:26: in dtrace:::BEGIN: -1 does not fit in this integer type
// stderr: dtq: error: casts.d:5:24: in dtrace:::BEGIN: 9.223372036854776e+18 does not fit in this integer type
// stderr: dtq: error: casts.d:6:21: in dtrace:::BEGIN: nan does not fit in this integer type
