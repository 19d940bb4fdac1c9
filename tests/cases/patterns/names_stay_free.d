// A script may have variables with the names of these functions.
int matches;
string glob;

BEGIN
{
	matches = matches("a", "a");
	glob = "*.c";
	split = glob("a.c", glob);
	printf("%d %d\n", matches, split);
	exit(0);
}
// stdout: 1 1
// stdout:
