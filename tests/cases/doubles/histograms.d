function void add(double x)
{
	@powers = quantize(x);
	@linear = lquantize(x, 0, 0.5, 0.1);
	@log_linear = llquantize(x, 10, -2, -1, 5);
}

BEGIN { add(0); add(0.03); add(0.3); add(0.3); add(2.5); add(0 / 0.0); @zero = quantize(0.0); exit(0); }
// stdout:
// stdout:
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:                0 |@@@@@@@                                  1        $
// stdout:        0.0078125 |                                         0        $
// stdout:         0.015625 |@@@@@@@                                  1        $
// stdout:          0.03125 |                                         0        $
// stdout:           0.0625 |                                         0        $
// stdout:            0.125 |                                         0        $
// stdout:             0.25 |@@@@@@@@@@@@@                            2        $
// stdout:              0.5 |                                         0        $
// stdout:                1 |                                         0        $
// stdout:                2 |@@@@@@@                                  1        $
// stdout:                4 |                                         0        $
// stdout:              nan |@@@@@@@                                  1        $
// stdout:
// stdout:
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:              < 0 |                                         0        $
// stdout:                0 |@@@@@@@@@@@@@                            2        $
// stdout:              0.1 |                                         0        $
// stdout:              0.2 |                                         0        $
// stdout:              0.3 |@@@@@@@@@@@@@                            2        $
// stdout:              0.4 |                                         0        $
// stdout:           >= 0.5 |@@@@@@@                                  1        $
// stdout:              nan |@@@@@@@                                  1        $
// stdout:
// stdout:
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:            -0.01 |                                         0        $
// stdout:     abs() < 0.01 |@@@@@@@                                  1        $
// stdout:             0.01 |                                         0        $
// stdout:             0.02 |@@@@@@@                                  1        $
// stdout:             0.04 |                                         0        $
// stdout:             0.06 |                                         0        $
// stdout:             0.08 |                                         0        $
// stdout:              0.1 |                                         0        $
// stdout:              0.2 |@@@@@@@@@@@@@                            2        $
// stdout:              0.4 |                                         0        $
// stdout:              0.6 |                                         0        $
// stdout:              0.8 |                                         0        $
// stdout:             >= 1 |@@@@@@@                                  1        $
// stdout:              nan |@@@@@@@                                  1        $
// stdout:
// stdout:
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:                0 |@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@ 1        $
// stdout:
