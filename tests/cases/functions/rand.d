// rand() is not negative, and repeats for the same seed only.
// run: draw() { dtq -q -s rand.d -x randseed="$1"; }
// run: [ "$(draw 1)" = "$(draw 1)" ] && echo same seed, same numbers
// run: [ "$(draw 1)" != "$(draw 2)" ] && echo other seed, other numbers
// run: draw 3 | grep -c '^[0-9]* [0-9]* [0-9]*$'
BEGIN
{
	printf("%d %d %d\n", rand(), rand(), rand());
	exit(0);
}
// stdout: same seed, same numbers
// stdout: other seed, other numbers
// stdout: 1
