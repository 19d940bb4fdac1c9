// The first assignment fixes a variable's type, so a later, wider value is cut.
BEGIN
{
	narrow = 0;
	wide = 0L;
	narrow = 0x100000005;
	wide = 0x100000005;
	printf("%d %d\n", narrow, wide);
	printf("%d %d\n", sizeof (narrow), sizeof (wide));
	exit(0);
}
// stdout: 5 4294967301
// stdout: 4 8
// stdout:
