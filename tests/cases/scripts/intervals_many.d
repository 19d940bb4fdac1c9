// 10,000 requests overlap, and request N takes 1 + N * 7919 % 10000 ns: each of 1 to 10,000 once.
// The worst are requests 2321, 4642 and 6963. One that never ends outlasts the tidying of the rest.
// run: awk 'BEGIN { print "ts_ns,tid,event,request\n0,1,call_start,-1"; for (n = 1; n <= 10000; n++)
// run:   printf "%d,1,call_start,%d\n%d,2,call_end,%d\n", n * 100, n, n * 100 + 1 + n * 7919 % 10000, n }' |
// run:   sort -t, -sn -k1,1 | dtq -s intervals -r - key=request top=3
// stdout: COUNT   TOTAL    MEAN  MIN     P50     P90     P99     MAX  DEPTH  INTERVAL
// stdout: 10000  50.0ms  5.00us  1ns  5.02us  9.02us  9.92us  10.0us      1  call
// stdout:
// stdout: Worst cases:
// stdout:   TIME           AT  PID  TID  END TID  KEY   INTERVAL
// stdout: 10.0us  0.000232100    1    1        2  2321  call
// stdout: 10.0us  0.000464200    1    1        2  4642  call
// stdout: 10.0us  0.000696300    1    1        2  6963  call
// stdout:
// stdout: Nanoseconds:
// stdout:   call
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:                0 |                                         0        $
// stdout:                1 |                                         1        $
// stdout:                2 |                                         2        $
// stdout:                4 |                                         4        $
// stdout:                8 |                                         8        $
// stdout:               16 |                                         16       $
// stdout:               32 |                                         32       $
// stdout:               64 |                                         64       $
// stdout:              128 |@                                        128      $
// stdout:              256 |@                                        256      $
// stdout:              512 |@@                                       512      $
// stdout:             1024 |@@@@                                     1024     $
// stdout:             2048 |@@@@@@@@                                 2048     $
// stdout:             4096 |@@@@@@@@@@@@@@@@                         4096     $
// stdout:             8192 |@@@@@@@                                  1809     $
// stdout:            16384 |                                         0        $
// stdout:
// stdout: Unmatched:
// stdout: COUNT  LACKS  INTERVAL
// stdout:     1  end    call
// stdout:
// stdout: The first of them:
// stdout: LACKS           AT  PID  TID  KEY  INTERVAL
// stdout: end    0.000000000    1    1  -1   call
// stdout:
