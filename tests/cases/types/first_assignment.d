// A variable that begins as an int takes the width of a later, wider value.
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
// stdout: 4294967301 4294967301
// stdout: 8 8
// stdout:
