// With defaultargs, a missing argument is 0 or "".
// args: -q 5
#pragma D option defaultargs

BEGIN
{
	printf("%d %d [%s]\n", $1, $2, $$3);
	exit(0);
}
// stdout: 5 0 []
// stdout:
