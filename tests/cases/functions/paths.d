// basename(), dirname() and cleanpath() work on the text alone.
BEGIN
{
	printf("%s %s %s ", basename("/usr/lib"), basename("/usr/lib//"), basename("lib"));
	printf("%s %s\n", basename("/"), basename(""));
	printf("%s %s %s ", dirname("/usr/lib"), dirname("/usr//lib/"), dirname("lib"));
	printf("%s %s\n", dirname("/usr"), dirname(""));
	printf("%s %s %s\n", cleanpath("/a//b/./c"), cleanpath("/a/b/../c"), cleanpath("/../a"));
	exit(0);
}
// stdout: lib lib lib / .
// stdout: /usr /usr . / .
// stdout: /a/b/c /a/c /a
// stdout:
