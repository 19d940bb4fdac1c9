// A pattern's escapes mean what they do to RE2, with one backslash or with two. Other strings keep C's.
inline string WORD = "\\bid\\b";

BEGIN
{
	printf("%s %s\n", capture("v1x2 3.4", "\d+\.\d+", 0), capture("v1x2 3.4", "\\d+\\.\\d+", 0));
	printf("%d %d %d\n", matches("an id", "\bid\b"), matches("valid", "\bid\b"), matches("an id", WORD));
	printf("%d %d\n", matches("a.b", "a\x2eb"), matches("axb", "a\x2eb"));
	printf("%d %d\n", matches("café", "[^\x00-\x7f]"), matches("cafe", "[^\x00-\x7f]"));
	printf("%d %d\n", matches("C:\\dir", "C:\\\\dir"), matches("a\t\"b", "a\t\"b"));
	printf("%s\n", replace("ab", "(a)(b)", "[\0] \2\1 \\2 \10 \\\\"));
	printf("%S\n", replace("a", "a", "\033[1m\0\x1b[0m\n"));
	printf("%d\n", strlen("\b\1\x2e"));
	exit(0);
}
// stdout: 3.4 3.4
// stdout: 1 0 1
// stdout: 1 0
// stdout: 1 0
// stdout: 1 1
// stdout: [ab] ba b a0 \$
// stdout: \033[1ma\033[0m\n
// stdout: 3
// stdout:
