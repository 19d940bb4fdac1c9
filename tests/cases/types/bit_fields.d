// A bit-field wraps at its width, keeps its sign and leaves its neighbours alone.
struct flags { unsigned int low : 3; int middle : 4; unsigned int high : 25; } f;

BEGIN
{
	f.low = 9;
	f.middle = 15;
	f.high = 1000;
	printf("%d %d %d\n", f.low, f.middle, f.high);
	f.low += 7;
	f.middle--;
	printf("%d %d %d\n", f.low, f.middle, f.high);
	printf("%d\n", sizeof (struct flags));
	exit(0);
}
// stdout: 1 -1 1000
// stdout: 0 -2 1000
// stdout: 4
// stdout:
