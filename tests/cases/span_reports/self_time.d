// `order` runs from 10 to 110. Its children cover 10 to 20 (early), 30 to 70 (overlapping) and 100 to
// 110 (late), which leaves it 40. The child that never ends takes nothing.
// Both traces have spans 1 and 2, and a second file has the same serials as the first.
// run: dtq -s span_summary -r shop.json
// run: dtq -s span_summary -r shop.json -r shop.json category=web 2>/dev/null
// stdout: COUNT  FAILED    SELF  SHARE   TOTAL    MEAN     MAX  SERVICE  SPAN
// stdout:     4       0  67.0ms  38.3%  67.0ms  16.8ms  30.0ms  db       query
// stdout:     1       0  40.0ms  22.9%   100ms   100ms   100ms  web      order
// stdout:     1       0  40.0ms  22.9%  40.0ms  40.0ms  40.0ms  mail     smtp
// stdout:     1       0  15.0ms   8.6%  15.0ms  15.0ms  15.0ms  auth     check
// stdout:     1       0  10.0ms   5.7%  50.0ms  50.0ms  50.0ms  mail     send
// stdout:     1       0  3.00ms   1.7%  5.00ms  5.00ms  5.00ms  web      home
// stdout: Spans that had not ended when the trace did, and are left out: 1.
// stdout:
// stdout: COUNT  FAILED    SELF  SHARE   TOTAL    MEAN     MAX  SERVICE  SPAN
// stdout:     2       0  80.0ms  93.0%   200ms   100ms   100ms  web      order
// stdout:     2       0  6.00ms   7.0%  10.0ms  5.00ms  5.00ms  web      home
// stdout:
// stderr: dtq: shop.json: 1 span never ended, and so fired no end
