// A string can be indexed, and changing a character leaves its copies alone.
BEGIN
{
	s = "cat";
	copy = s;
	s[0] = 'b';
	printf("%s %s %c %d\n", s, copy, s[2], s[3]);
	printf("%s\n", stringof ((char *)s + 1));
	exit(0);
}
// stdout: bat cat t 0
// stdout: at
// stdout:
