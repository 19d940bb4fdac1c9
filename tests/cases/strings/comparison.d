// Strings compare by content, byte by byte.
BEGIN
{
	a = "apple";
	b = strjoin("app", "le");
	printf("%d %d %d %d\n", a == b, a != b, a <= b, a >= b);
	printf("%d %d %d %d\n", a < "apples", a < "b", a > "Zoo", "" < a);
	printf("%d\n", "\xe9" > a);
	exit(0);
}
// stdout: 1 0 1 1
// stdout: 1 1 1 1
// stdout: 1
// stdout:
