// stddev() is the true deviation of the population, rounded down.
BEGIN
{
	@exact = stddev(10); @exact = stddev(30);
	@small = stddev(100); @small = stddev(101);
	@huge = stddev(-4000000000000); @huge = stddev(4000000000000);
	printa("%@d %@d %@d\n", @exact, @small, @huge);
	exit(0);
}
// stdout: 10 0 4000000000000
// stdout:
