// A string is cut to strsize, with a warning.
#pragma D option strsize=8

BEGIN
{
	s = strjoin("abcdef", "ghijkl");
	printf("%s %d %d\n", s, strlen(s), sizeof (s));
	exit(0);
}
// stdout: abcdefgh 8 8
// stdout:
// stderr: dtq: warning: 1 string cut to 8 bytes; raise -x strsize
