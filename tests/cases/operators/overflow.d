// 64-bit arithmetic wraps, and a shift takes its count modulo 64.
BEGIN
{
	most = 9223372036854775807;
	one = 1L;
	printf("%d %d %d\n", most + one, most * 2, -(most + one));
	printf("%d %d %d\n", one << 63, one << (one + 64), -16L >> (one + 1));
	exit(0);
}
// stdout: -9223372036854775808 -2 -9223372036854775808
// stdout: -9223372036854775808 2 -4
// stdout:
