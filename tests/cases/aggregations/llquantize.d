// llquantize() divides each power of its factor into steps.
BEGIN
{
	@ = llquantize(5, 10, 1, 2, 5);
	@ = llquantize(25, 10, 1, 2, 5);
	@ = llquantize(399, 10, 1, 2, 5);
	@ = llquantize(1000, 10, 1, 2, 5);
	exit(0);
}
// stdout:
// stdout:
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:              -10 |                                         0        $
// stdout:       abs() < 10 |@@@@@@@@@@                               1        $
// stdout:               10 |                                         0        $
// stdout:               20 |@@@@@@@@@@                               1        $
// stdout:               40 |                                         0        $
// stdout:               60 |                                         0        $
// stdout:               80 |                                         0        $
// stdout:              100 |                                         0        $
// stdout:              200 |@@@@@@@@@@                               1        $
// stdout:              400 |                                         0        $
// stdout:              600 |                                         0        $
// stdout:              800 |                                         0        $
// stdout:          >= 1000 |@@@@@@@@@@                               1        $
// stdout:
