// Where signs differ, the unsigned type wins unless the signed one is wider or undeclared.
int i;

BEGIN
{
	i = -1;
	undeclared = -1;
	u = 1u;
	l = -1L;
	ul = 1ul;
	printf("%d %d %d %d %d\n", undeclared < u, i < 1, i < u, l < u, l < ul);
	printf("%d %d %d\n", sizeof (i + u), sizeof (i + l), sizeof (l < ul));
	printf("%d %u\n", l / 2, l / 2ul);
	printf("%d %u\n", l >> 60, (uint64_t)l >> 60);
	exit(0);
}
// stdout: 1 1 0 1 0
// stdout: 4 8 4
// stdout: 0 9223372036854775807
// stdout: -1 15
// stdout:
