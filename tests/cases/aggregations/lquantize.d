// lquantize() has equal buckets, and one for all below and all above; each key gets a histogram.
// args: -q -r values.strace
syscall::lseek:entry { @[probefunc, arg0] = lquantize(arg1, 0, 6, 2); }
// stdout:
// stdout:   lseek                                                             3
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:              < 0 |@@@@@@@@@@@@@                            1        $
// stdout:                0 |@@@@@@@@@@@@@                            1        $
// stdout:                2 |@@@@@@@@@@@@@                            1        $
// stdout:                4 |                                         0        $
// stdout:
// stdout:   lseek                                                             4
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:                0 |                                         0        $
// stdout:                2 |@@@@@@@@@@@@@@@@@@@@                     1        $
// stdout:                4 |                                         0        $
// stdout:             >= 6 |@@@@@@@@@@@@@@@@@@@@                     1        $
// stdout:
