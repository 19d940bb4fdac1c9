// An operation keeps its operands' type, but is narrowed only when it is stored or printed.
BEGIN
{
	printf("%d\n", (char)100 + (char)100);
	wide = (long)(5 * 1000000000);
	printf("%d\n", wide);
	exit(0);
}
// stdout: -56
// stdout: 5000000000
// stdout:
