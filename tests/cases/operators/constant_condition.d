// With a constant condition, ?: is only the branch that it picks.
BEGIN
{
	printf("%s %d\n", 1 ? "text" : 2, 0 ? "text" : 2);
	exit(0);
}
// stdout: text 2
// stdout:
