// A pattern may occur anywhere in the string, unless it is anchored.
BEGIN
{
	printf("%d %d\n", matches("libc.so.6", "so"), matches("libc.so.6", "^so"));
	printf("%d %d\n", matches("", ""), matches("", "."));
	printf("%d %d\n", matches("Timeout", "(?i)^TIME"), matches("Timeout", "^TIME"));
	printf("%d %d\n", matches("a\nb", "a.b"), matches("a\nb", "(?m)^b"));
	printf("%d %d\n", matches("abc", strjoin("^a", ".c")), matches("abc", strjoin("^b", "c")));
	printf("%d %d\n", startswith("/etc/a", "/etc/"), startswith("/et", "/etc/"));
	printf("%d %d %d\n", endswith("a.so", ".so"), endswith("a.so.1", ".so"), endswith("", ""));
	exit(0);
}
// stdout: 1 0
// stdout: 1 0
// stdout: 1 0
// stdout: 0 1
// stdout: 1 0
// stdout: 1 0
// stdout: 1 0 1
// stdout:
