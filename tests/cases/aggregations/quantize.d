// quantize() has a bucket for each power of two, and shows one empty bucket at either end.
// args: -q -r values.strace
syscall::lseek:entry { @ = quantize(arg1); }
// stdout:
// stdout:
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:               -4 |                                         0        $
// stdout:               -2 |@@@@@@@@                                 1        $
// stdout:               -1 |                                         0        $
// stdout:                0 |@@@@@@@@                                 1        $
// stdout:                1 |                                         0        $
// stdout:                2 |@@@@@@@@@@@@@@@@                         2        $
// stdout:                4 |                                         0        $
// stdout:                8 |                                         0        $
// stdout:               16 |@@@@@@@@                                 1        $
// stdout:               32 |                                         0        $
// stdout:
