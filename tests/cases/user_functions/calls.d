function int64_t twice(int64_t x) { return 2 * x; }
function int next() { return ++calls; }
function string sign(double x)
{
	if (x < 0)
		return "negative";
	if (x > 0) {
		return "positive";
	}
	uint8_t unused;
	return "zero";
}
function int digits(uint64_t n, int pid)
{
	n /= 10;
	return n > 0 ? pid + 1 : pid;
}

BEGIN
{
	/* Each argument is evaluated once, from the left. */
	printf("%d %d %d\n", twice(next()), twice(twice(next())), calls);
	printf("%s %s %s\n", sign(-calls), sign(0), sign(0.5));
	printf("%d %d %g\n", digits(5, 1), digits(calls * 10, 1), half(3));
	exit(0);
}

function double half(double x) { return x / 2; }
// stdout: 2 8 2
// stdout: negative zero positive
// stdout: 1 2 1.5
// stdout:
