// index() and rindex() give a position or -1; strchr(), strrchr() and strstr() a tail or NULL.
BEGIN
{
	s = "abcabc";
	printf("%d %d %d %d\n", index(s, "bc"), index(s, "bc", 2), index(s, "x"), index(s, ""));
	printf("%d %d %d %d\n", rindex(s, "bc"), rindex(s, "bc", 3), rindex(s, "x"), rindex(s, ""));
	printf("%s %s %s\n", strchr(s, 'b'), strrchr(s, 'b'), strstr(s, "ca"));
	printf("%d %d %d\n", strchr(s, 'x') == NULL, strrchr(s, 'x') == NULL, strstr(s, "cb") == NULL);
	exit(0);
}
// stdout: 1 4 -1 0
// stdout: 4 1 -1 6
// stdout: bcabc bc cabc
// stdout: 1 1 1
// stdout:
