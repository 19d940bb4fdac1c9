// Operators bind and associate as in C.
BEGIN
{
	a = 2; b = 3; c = 4;
	printf("%d %d %d %d\n", a + b * c, c - b - a, 24 / c / b, a << b + 1);
	printf("%d %d %d\n", a | b & c, a ^ b | c, a & b == b);
	printf("%d %d %d\n", a < b == b < c, a || b && 0, -a * -b);
	printf("%d %d %d\n", ~a, !a, !!c);
	printf("%d %d\n", a > b ? 1 : b > c ? 2 : 3, (a, b));
	a = b = c;
	printf("%d %d\n", a, b);
	exit(0);
}
// stdout: 14 -1 2 32
// stdout: 2 5 0
// stdout: 1 1 6
// stdout: -3 0 1
// stdout: 3 3
// stdout: 4 4
// stdout:
