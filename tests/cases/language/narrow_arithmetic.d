// Narrow signed arithmetic has room for its result. A cast or a declared variable narrows it.
char declared;

BEGIN
{
	declared = (char)100 + (char)100;
	printf("%d %d %d\n", (char)100 + (char)100, (char)(100 + 100), declared);
	printf("%d %x\n", 5 * 1000000000, 1 - 2);
	y = -5;
	printf("%d %d\n", 19 % y, -19 % -y);
	exit(0);
}
// stdout: 200 -56 -56
// stdout: 5000000000 ffffffff
// stdout: 4 -4
// stdout:
