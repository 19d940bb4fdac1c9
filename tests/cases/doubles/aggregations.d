function void add(double x)
{
	@sum = sum(x); @min = min(x); @max = max(x); @avg = avg(x); @stddev = stddev(x);
	@median = percentile(x, 50); @top = percentile(x, 99.9); @distinct = distinct(x);
}

function void show()
{
	printa("%@g %@g %@g %@g %@g %@g %@g %@d\n", @sum, @min, @max, @avg, @stddev, @median, @top, @distinct);
	clear(@sum); clear(@min); clear(@max); clear(@avg); clear(@stddev); clear(@median); clear(@top);
	clear(@distinct);
}

BEGIN { add(0.5); add(-1.25); add(4); add(0.5); show(); }
BEGIN { show(); }
// Nothing is rounded until the end.
BEGIN { add(1e100); add(1); add(-1e100); show(); }
BEGIN { add(1e308); add(1e308); show(); }
BEGIN { add(1); add(1 / 0.0); show(); }
BEGIN { add(1); add(2); add(0 / 0.0); show(); }
BEGIN { add(0.1); add(0.1); add(0.1); printf("%d %d\n", aggval(@avg) == 0.1, aggval(@stddev) == 0); }
// The mean of integers keeps its fraction for %@f, and so does what normalize() divides.
BEGIN { @mean = avg(1); @mean = avg(2); @bytes = sum(1500); normalize(@bytes, 1e3); }
BEGIN { printa("%@d %@.2f\n", @mean); printa("%@d %@.2f\n", @bytes); }
// A reading above the assignment has the right type too.
END { printf("%g %g %g\n", aggval(@mixed["a"]), aggsum(@mixed), aggmax(@mixed)); }
BEGIN { @mixed["a"] = sum(1); @mixed["a"] = sum(1 / 3.0); @mixed["b"] = sum(-0.5); exit(0); }
// stdout: 3.75 -1.25 4 0.9375 1.90702 0.5 4 3
// stdout: 0 0 0 0 0 0 0 0
// stdout: 1 -1e+100 1e+100 0.333333 8.16497e+99 1 1e+100 3
// stdout: inf 1e+308 1e+308 1e+308 0 1e+308 1e+308 1
// stdout: inf 1 inf inf nan 1 inf 2
// stdout: nan 1 nan nan nan 2 nan 3
// stdout: 1 1
// stdout: 1 1.50
// stdout: 1 1.50
// stdout: 1.33333 0.833333 1.33333
// stdout:
// stdout:   b                                                              -0.5
// stdout:   a                                                  1.33333333333333
