// A glob covers the whole string, and RE2's operators mean nothing in it.
BEGIN
{
	printf("%d %d\n", glob("src/.a/main.c", "*.[ch]"), glob("main.cc", "*.[ch]"));
	printf("%d %d\n", glob("é", "?"), glob("é", "??"));
	printf("%d %d\n", glob("a+(b)", "a+(b)"), glob("axb", "a.b"));
	printf("%d %d\n", glob("x", "[!a-c]"), glob("b", "[^a-c]"));
	printf("%d %d\n", glob("]7", "[]a][[:digit:]]"), glob("7", "[\d]"));
	printf("%d %d\n", glob("*", "\*"), glob("a", "\*"));
	printf("%d %d\n", glob("a\nb", "a*"), glob("a", ""));
	exit(0);
}
// stdout: 1 0
// stdout: 1 0
// stdout: 1 0
// stdout: 1 0
// stdout: 1 0
// stdout: 1 0
// stdout: 1 0
// stdout:
