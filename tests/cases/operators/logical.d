// && and || and ?: evaluate only what they need; ^^ evaluates both sides.
BEGIN
{
	n = 0;
	printf("%d ", 0 && ++n);
	printf("%d ", 5 || ++n);
	printf("%d ", n ? ++n : 7);
	printf("%d\n", n);
	printf("%d ", ++n ^^ ++n);
	printf("%d %d %d\n", n, n ^^ 0, 0 ^^ 0);
	exit(0);
}
// stdout: 0 1 7 0
// stdout: 0 2 1 0
// stdout:
