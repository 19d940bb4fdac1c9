// The reads take 1.1 and 3.3 ms, and the write 20 ms.
// run: dtq -s io_latency -r disks.ftrace
// stdout: DEVICE  OP     COUNT     SIZE    MEAN  MEDIAN     P99     MAX
// stdout: 8:0     read       2  12.0KiB  2.20ms  1.10ms  3.30ms  3.30ms
// stdout: 8:16    write      1  64.0KiB  20.0ms  20.0ms  20.0ms  20.0ms
// stdout: Not complete when the trace ended: 1.
// stdout:
// stdout: 8:0 read, in microseconds:
// stdout:
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:              512 |                                         0        $
// stdout:             1024 |@@@@@@@@@@@@@@@@@@@@                     1        $
// stdout:             2048 |@@@@@@@@@@@@@@@@@@@@                     1        $
// stdout:             4096 |                                         0        $
// stdout:
// stdout: 8:16 write, in microseconds:
// stdout:
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:             8192 |                                         0        $
// stdout:            16384 |@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@ 1        $
// stdout:            32768 |                                         0        $
// stdout:
