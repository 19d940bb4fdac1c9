// printa() sees later updates from its own clause; what it has shown is not printed at exit.
BEGIN
{
	@shown = sum(1);
	printa("shown %@d\n", @shown);
	@shown = sum(10);
	@other = sum(5);
}

BEGIN
{
	@shown = sum(100);
	exit(0);
}
// stdout: shown 11
// stdout:
// stdout:                 5
