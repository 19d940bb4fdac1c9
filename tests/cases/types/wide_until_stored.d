// Arithmetic on ints is done in 64 bits; only storing or printing the result narrows it.
BEGIN
{
	most = 2147483647;
	stored = most + 1;
	printf("%d %d\n", most + 1 > 0, stored > 0);
	printf("%d %d\n", most + 1, (most + most) / 2);
	exit(0);
}
// stdout: 1 0
// stdout: -2147483648 2147483647
// stdout:
