// stddev() rounds the mean first, so 100 and 101 give 10, the root of 10100 - 100 * 100.
BEGIN
{
	@exact = stddev(10); @exact = stddev(30);
	@rounded = stddev(100); @rounded = stddev(101);
	@huge = stddev(-4000000000000); @huge = stddev(4000000000000);
	printa("%@d %@d %@d\n", @exact, @rounded, @huge);
	exit(0);
}
// stdout: 10 10 4000000000000
// stdout:
