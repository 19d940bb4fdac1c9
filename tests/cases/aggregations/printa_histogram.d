// In a format, %@d stands for a whole histogram.
BEGIN
{
	@["reads"] = quantize(4);
	printa("%s:%@d(end)\n", @);
	exit(0);
}
// stdout: reads:
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:                2 |                                         0        $
// stdout:                4 |@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@ 1        $
// stdout:                8 |                                         0        $
// stdout: (end)
// stdout:
