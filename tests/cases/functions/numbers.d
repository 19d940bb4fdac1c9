// Quotients are rounded to the nearest, and nothing overflows on the way.
inline int64_t most = 0x7fffffffffffffff;
inline int64_t least = -most - 1;

BEGIN
{
	printf("%s %s %s %s %s\n", format_quotient(2, 3), format_quotient(-1, 8), format_quotient(5, 2, 0),
	    format_quotient(-1, 1000), format_quotient(1, 0));
	printf("%s %s\n", format_quotient(least, -1, 0), format_quotient(most, 2, 15));
	printf("%s %s %s %s\n", format_percent(1, 3), format_percent(9996, 10000),
	    format_percent(most - 1, most, 2), format_percent(0, 0));
	printf("%s %s %s %s %s\n", format_duration(0), format_duration(999), format_duration(1000),
	    format_duration(9995), format_duration(-45649999));
	printf("%s %s %s\n", format_duration(999499), format_duration(999500), format_duration(least));
	printf("%s %s %s %s %s\n", format_size(1023), format_size(1536), format_size(1048063),
	    format_size(1048064), format_size(most));
	printf("%d %d\n", muldiv(most, 1000000000, 2000000000), muldiv(-7, 1, 2));
	printf("%d %d %d %d\n", parse_decimal("2.5", 3), parse_decimal(".129", 2), parse_decimal("7", 0),
	    parse_decimal(".5", 0));
	printf("%d %d %d %d %d\n", parse_decimal("", 1), parse_decimal(".", 1), parse_decimal("-1", 1),
	    parse_decimal("1.2.3", 1), parse_decimal("9223372036854775807", 1));
}

BEGIN { trace(muldiv(most, 2, 1)); }
BEGIN { trace(muldiv(1, 2, 0)); }
BEGIN { trace(format_percent(1, 2, 16)); }
BEGIN { exit(0); }
// stdout: 0.67 -0.13 3 0.00 -
// stdout: 9223372036854775808 4611686018427387903.500000000000000
// stdout: 33.3% 100.0% 100.00% -
// stdout: 0ns 999ns 1.00us 10.0us -45.6ms
// stdout: 999us 1.00ms -9223372037s
// stdout: 1023B 1.50KiB 1023KiB 1.00MiB 8.00EiB
// stdout: 4611686018427387903 -3
// stdout: 2500 12 7 0
// stdout: -1 -1 -1 -1 -1
// stdout:
// stderr: dtq: error: numbers.d:24:15: in dtrace:::BEGIN: illegal operation: the result does not fit in 64 bits
// stderr: dtq: error: numbers.d:25:15: in dtrace:::BEGIN: divide-by-zero
// stderr: dtq: error: numbers.d:26:15: in dtrace:::BEGIN: illegal operation: there can be 0 to 15 decimals, not 16
