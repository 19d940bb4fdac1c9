BEGIN
{
	printf("%g %g %g %g %g\n", floor(-1.5), ceil(-1.5), round(2.5), round(1.256, 2), round(1250, -2));
	printf("%g %d %g %g %g %g\n", abs(-1.5), abs(-3) / 2, sqrt(16), sqrt(-1), log(1), pow(2, -2));
	printf("%g %g %g %s\n", strtod(" 12.5ms"), strtod("-1e3"), strtod("none"), dtostr(1 / 3.0));
	/* The names stay free for variables. */
	round = 1; log = "text";
	printf("%d %s %g\n", round, log, round(0.6));
	assert(sqrt(2) < 1.25);
	exit(0);
}
// stdout: -2 -1 3 1.26 1300
// stdout: 1.5 1 4 nan 0 0.25
// stdout: 12.5 -1000 0 0.3333333333333333
// stdout: 1 text 1
// stdout:
// stderr: dtq: mathematics.d:9:2: assertion `sqrt(2) < 1.25` failed: sqrt(2) = 1.4142135623730951, in BEGIN
// status: 3
