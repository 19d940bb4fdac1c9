// By key, job a takes 300 us across threads and b 700; c never ends, and z never began. The ends of
// the parses lack the key, and pair by thread as before.
// run: dtq -s intervals -r intervals.jsonl key=id
// stdout: COUNT   TOTAL    MEAN     MIN     P50    P90    P99    MAX  DEPTH  INTERVAL
// stdout:     2  1.00ms   500us   300us   300us  700us  700us  700us      1  job
// stdout:     3   160us  53.3us  20.0us  40.0us  100us  100us  100us      2  parse
// stdout:
// stdout: Worst cases:
// stdout:   TIME           AT  PID  TID  END TID  KEY  INTERVAL
// stdout:  700us  0.000210000    1    1        1  b    job
// stdout:  300us  0.000200000    1    1        2  a    job
// stdout:  100us  0.000000000    1    1        1  7    parse
// stdout: 40.0us  0.000015000    1    2        2  8    parse
// stdout: 20.0us  0.000010000    1    1        1  8    parse
// stdout:
// stdout: Nanoseconds:
// stdout:   job
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:           131072 |                                         0        $
// stdout:           262144 |@@@@@@@@@@@@@@@@@@@@                     1        $
// stdout:           524288 |@@@@@@@@@@@@@@@@@@@@                     1        $
// stdout:          1048576 |                                         0        $
// stdout:
// stdout:   parse
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:             8192 |                                         0        $
// stdout:            16384 |@@@@@@@@@@@@@                            1        $
// stdout:            32768 |@@@@@@@@@@@@@                            1        $
// stdout:            65536 |@@@@@@@@@@@@@                            1        $
// stdout:           131072 |                                         0        $
// stdout:
// stdout: Unmatched:
// stdout: COUNT  LACKS  INTERVAL
// stdout:     1  end    job
// stdout:     1  start  job
// stdout:     1  start  parse
// stdout:
// stdout: The first of them:
// stdout: LACKS           AT  PID  TID  KEY  INTERVAL
// stdout: end    0.000220000    1    1  c    job
// stdout: start  0.000950000    1    1  z    job
// stdout: start  0.000110000    1    2  -    parse
// stdout:
