// A literal has C's escapes, except that \' and \? keep their backslash.
BEGIN
{
	printf("%s\n", "a\tb \"c\" \\ \101\x42");
	printf("%d %d\n", strlen("\a\b\f\n\r\t\v"), strlen("ab\0cd"));
	printf("%s\n", "\' \?");
	exit(0);
}
// stdout: a	b "c" \ AB
// stdout: 7 2
// stdout: \' \?
// stdout:
