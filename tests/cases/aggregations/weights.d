// A histogram's last argument is a weight; negative counts grow to the left.
BEGIN
{
	@weighted = lquantize(1, 0, 3, 1, 30);
	@weighted = lquantize(2, 0, 3, 1, 10);
	@signed = quantize(1, 3);
	@signed = quantize(2, -1);
	exit(0);
}
// stdout:
// stdout:
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:                0 |                                         0        $
// stdout:                1 |@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@           30       $
// stdout:                2 |@@@@@@@@@@                               10       $
// stdout:             >= 3 |                                         0        $
// stdout:
// stdout:
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:                0                     |                     0        $
// stdout:                1                     |@@@@@@@@@@@@@@@      3        $
// stdout:                2                @@@@@|                     -1       $
// stdout:                4                     |                     0        $
// stdout:
