// Signed arithmetic that outgrows 64 bits is a fault, and unsigned arithmetic wraps around.
BEGIN { most = (1L << 63) - 1; one = 1L; }
BEGIN { trace(most + one); }
BEGIN { trace(most * 2); }
BEGIN { trace(-most - 2); }
BEGIN
{
	printf("%u\n", (uint64_t)most * 2 + 3);
	printf("%d %d %d %d\n", one << 63, one << (one + 63), -16L >> (one + 1), -16L >> (one + 99));
	exit(0);
}
// stdout: 1
// stdout: -9223372036854775808 0 -4 -1
// stdout:
// stderr: dtq: error: overflow.d:3:15: in dtrace:::BEGIN: overflow: the result does not fit in 64 bits with a sign
// stderr: dtq: error: overflow.d:4:15: in dtrace:::BEGIN: overflow: the result does not fit in 64 bits with a sign
// stderr: dtq: error: overflow.d:5:15: in dtrace:::BEGIN: overflow: the result does not fit in 64 bits with a sign
