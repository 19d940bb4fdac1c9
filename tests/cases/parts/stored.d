// A file of version 1 opens in every release. It is never made again.
// run: dtq merge ../../traces/version1.part
// stdout:
// stdout:   /b                                                                1
// stdout:   /c                                                                1
// stdout:   /a                                                                2
// stdout:               985
// stdout:               -30
// stdout:              1000
// stdout:               246
// stdout:               435
// stdout:                 5
// stdout:                 3
// stdout:        -1
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:               -1 |                                         0        $
// stdout:                0 |@@@@@@@@@@                               1        $
// stdout:                1 |@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@           3        $
// stdout:                2 |                                         0        $
// stdout:
// stdout:
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:              < 0 |@@@@@@@@@@                               1        $
// stdout:                0 |                                         0        $
// stdout:                5 |@@@@@@@@@@                               1        $
// stdout:            >= 10 |@@@@@@@@@@@@@@@@@@@@                     2        $
// stdout:
// stdout:
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:               -1 |                                         0        $
// stdout:                0 |@@@@@@@@@@                               1        $
// stdout:                1 |@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@           3        $
// stdout:                2 |                                         0        $
// stdout:
// stderr: dtq: <command line>:15:2: assertion `args->bytes > 0 || args->path == "/a"` failed: logs/1.jsonl: negative (args->bytes = -30, args->path = "/b"), in event:::request at 0.000000200 s, by <unknown> (pid 0, tid 0)
// status: 3
