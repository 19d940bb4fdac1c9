// Integer keys sort by their value, so negative ones come first.
#pragma D option aggsortkey

BEGIN
{
	@[-1] = count(); @[1] = count(); @[-2] = count(); @[0] = count();
	printa("%d\n", @);
	exit(0);
}
// stdout: -2
// stdout: -1
// stdout: 0
// stdout: 1
// stdout:
