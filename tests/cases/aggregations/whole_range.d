// Every function is exact for signed and unsigned values of 64 bits.
BEGIN
{
	large = 0xfffffffffffffff0ULL;
	most = 9223372036854775807;
	@min = min(large); @min = min(5UL);
	@max = max(large); @max = max(5UL);
	@avg = avg(large); @avg = avg(large - 2);
	@mean = avg(most); @mean = avg(most - 2);
	@sum = sum(most); @sum = sum(most); @sum = sum(-most);
	@deviation = stddev(most); @deviation = stddev(-most);
	@spread = quantize(large);
	printa("%@d %@d %@d %@d %@d %@d\n", @min, @max, @avg, @mean, @sum, @deviation);
	exit(0);
}
// stdout: 5 18446744073709551600 18446744073709551599 9223372036854775806 9223372036854775807 9223372036854775807
// stdout:
// stdout:
// stdout:            value  ------------- Distribution ------------- count    $
// stdout: 4611686018427387904 |                                         0        $
// stdout: 9223372036854775808 |@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@ 1        $
// stdout:
