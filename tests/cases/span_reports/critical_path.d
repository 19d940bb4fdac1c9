// Of the queries, the last to end has 40 to 70, the one before it 30 to 40, and the short one nothing.
// `order` takes the one seat from `home`. Among slices, the path is all that is within the request.
// run: dtq -s critical_path -r shop.json 2>/dev/null
// run: dtq -s critical_path -r shop.json slowest=1 top=2 2>/dev/null
// run: dtq -s critical_path -r shop.json request=none 2>/dev/null
// run: dtq -s critical_path -r ../scripts/nested.json request=parse 2>/dev/null
// stdout: The critical path of the slowest requests, 2 of 2:
// stdout: SHARE    TIME  REQUESTS  SERVICE  SPAN
// stdout: 40.0%  42.0ms         2  db       query
// stdout: 38.1%  40.0ms         1  web      order
// stdout:  9.5%  10.0ms         1  auth     check
// stdout:  4.8%  5.00ms         1  mail     smtp
// stdout:  4.8%  5.00ms         1  mail     send
// stdout:  2.9%  3.00ms         1  web      home
// stdout:
// stdout: Those requests:
// stdout: DURATION        AT  TRACE  REQUEST     SHARE  MOST IN
// stdout:    100ms  0.010000  2      web: order  40.0%  web: order
// stdout:   5.00ms  0.000000  1      web: home   60.0%  web: home
// stdout:
// stdout: The critical path of the slowest requests, 1 of 2:
// stdout: SHARE    TIME  REQUESTS  SERVICE  SPAN
// stdout: 40.0%  40.0ms         1  web      order
// stdout: 40.0%  40.0ms         1  db       query
// stdout: Rows left out: 3. Use top=0 for all.
// stdout:
// stdout: Those requests:
// stdout: DURATION        AT  TRACE  REQUEST     SHARE  MOST IN
// stdout:    100ms  0.010000  2      web: order  40.0%  web: order
// stdout:
// stdout: No request of that name ended.
// stdout:
// stdout: The critical path of the slowest requests, 1 of 1:
// stdout: SHARE    TIME  REQUESTS  SPAN
// stdout: 90.0%   450us         1  parse
// stdout: 10.0%  50.0us         1  read
// stdout:
// stdout: Those requests:
// stdout: DURATION        AT  TID  REQUEST  SHARE  MOST IN
// stdout:    500us  0.000100    1  parse    90.0%  parse
// stdout:
