// There is one zero and one NaN, which sorts last. An integer key becomes a double with the others.
#pragma D option aggsortkey
BEGIN
{
	zero = 0.0;
	@[1] = count(); @[1.0] = count(); @[-2.5] = count(); @[0.1 + 0.2] = count(); @[-10] = count();
	@[zero] = count(); @[-zero] = count(); @[zero / zero] = count(); @[-(zero / zero)] = count();
	@[1 / zero] = count();
	printa(@);
	for (this->key : @) {
		printf("%g ", this->key);
	}
	printf("\n%d %5s\n", aggval(@[1]), 0.25);
	printa("%s ", @);
	exit(0);
}
// stderr: keys.d:13:37: error: %s takes a string, not `double`
// stderr:    13 |  printf("\n%d %5s\n", aggval(@[1]), 0.25);
// stderr:       |                                     ^~~~
// stderr:       = use %g, or %.2f for two decimals
// status: 1
