// Unlike C's, a precision of 0 is ignored.
BEGIN
{
	printf("[%.0s] [%.0d]\n", "abc", 0);
	exit(0);
}
// stdout: [abc] [0]
// stdout:
