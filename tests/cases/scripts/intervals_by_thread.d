// By thread, an end closes the latest start. Thread 1's parses take 20 us inside 100, and thread 2's
// takes 40. Thread 1's two ends of a job close those of 220 and 210 us, whatever their ids.
// run: dtq -s intervals -r intervals.jsonl top=2
// stdout: COUNT   TOTAL    MEAN     MIN     P50    P90    P99    MAX  DEPTH  INTERVAL
// stdout:     2  1.43ms   715us   690us   690us  740us  740us  740us      3  job
// stdout:     3   160us  53.3us  20.0us  40.0us  100us  100us  100us      2  parse
// stdout:
// stdout: Worst cases:
// stdout:   TIME           AT  PID  TID  END TID  KEY  INTERVAL
// stdout:  740us  0.000210000    1    1        1  -    job
// stdout:  690us  0.000220000    1    1        1  -    job
// stdout:  100us  0.000000000    1    1        1  -    parse
// stdout: 40.0us  0.000015000    1    2        2  -    parse
// stdout:
// stdout: Nanoseconds:
// stdout:   job
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:           262144 |                                         0        $
// stdout:           524288 |@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@ 2        $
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
// stdout: end    0.000200000    1    1  -    job
// stdout: start  0.000500000    1    2  -    job
// stdout: start  0.000110000    1    2  -    parse
// stdout:
