// Columns fit their content, numbers stand on the right, and printed text keeps its place.
BEGIN {
	printf("Title\n");
	row("calls", "NAME", "read", "PID", as_key(7), "COUNT", 123456789, "TOTAL", as_duration(10700000),
	    "BYTES", as_size(1536), "SHARE", as_percent(1, 8), "AT", as_seconds(12000345000), "NOTE", "a");
	row("calls", "NAME", "clock_gettime", "PID", 12345, "COUNT", -1, "TOTAL", 0,
	    "BYTES", as_size(1UL << 63), "SHARE", as_percent(1, 0), "AT", NULL, "NOTE", "");
	row("other", "A", 1.5, "B", 0.00123456, "C", as_decimal(2.0 / 3, 4), "D", as_percent(2, 3, 0));
	row("other", "A", 100, "B", 1e-9, "C", 7, "D", as_percent(0.5, 0.25, 0));
	row("other", "A", 1.0 / 3, "B", 1e30, "C", strtod("nan"), "D", as_percent(-1, 1e9, 0));
	printf("Between: ");
	row("other", "A", 1, "B", 2, "C", 3, "D", 4);
	row("times", "T", as_duration(0.25), "S", as_size(2048.5), "AT", as_seconds(1.5e9, 1));
	row("times", "T", as_duration(-1234567.8), "S", as_size(strtod("-inf")), "AT", as_seconds(-50, 1));
	@left = count();
	exit(0);
}
// stdout: Title
// stdout: NAME             PID      COUNT   TOTAL    BYTES  SHARE         AT  NOTE
// stdout: read               7  123456789  10.7ms  1.50KiB  12.5%  12.000345  a
// stdout: clock_gettime  12345         -1     0ns  8.00EiB      -          -
// stdout:
// stdout:       A        B       C     D
// stdout:   1.500  0.00123  0.6667   67%
// stdout: 100.000    1e-09  7.0000  200%
// stdout:   0.333    1e+30     nan    0%
// stdout: Between: $
// stdout: A  B       C   D
// stdout: 1  2  3.0000  4%
// stdout:
// stdout:       T        S   AT
// stdout:  0.25ns  2.00KiB  1.5
// stdout: -1.23ms     -inf  0.0
// stdout:
// stdout:                 1
