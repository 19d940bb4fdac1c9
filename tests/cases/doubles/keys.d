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
// stdout:
// stdout:               -10                1
// stdout:              -2.5                1
// stdout:                 0                2
// stdout:  0.30000000000000004                1
// stdout:                 1                2
// stdout:               inf                1
// stdout:               nan                2
// stdout: -10 -2.5 0 0.3 1 inf nan $
// stdout: 2  0.25
// stdout: -10 -2.5 0 0.30000000000000004 1 inf nan $
