// Compound assignments and steps change their place once, and have a value.
BEGIN
{
	x = 10;
	printf("%d", x += 5); printf(" %d", x -= 1); printf(" %d", x *= 3);
	printf(" %d", x /= 4); printf(" %d", x %= 7); printf(" %d", x <<= 4);
	printf(" %d", x >>= 1); printf(" %d", x |= 3); printf(" %d", x &= 14);
	printf(" %d\n", x ^= 15);
	printf("%d", x++); printf(" %d", ++x); printf(" %d", x--); printf(" %d\n", --x);
	i = 0;
	a[0] = 1;
	a[i++] += 5;
	printf("%d %d %d\n", i, a[0], a[1]);
	exit(0);
}
// stdout: 15 14 42 10 3 48 24 27 10 5
// stdout: 5 7 7 5
// stdout: 1 6 0
// stdout:
