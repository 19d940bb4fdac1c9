// run: dtq -s http_summary -r ../../traces/access.log top=2
// run: dtq -s http_summary -r ../../traces/access.log step=60 --format csv
// Any log with such fields will do.
// run: printf 'status,path\n200,/a?b\n500,/a\n' | dtq -s http_summary -r -
// run: dtq -s http_summary -r ../../traces/cri.log 2>&1 | head -1 | sed 's/.*error: //'
// stdout: REQUESTS    BYTES  PATHS   TIME  PER SECOND
// stdout:        6  2.94KiB      4  71.0s      0.0845
// stdout:
// stdout: STATUS  REQUESTS  SHARE    BYTES
// stdout:    200         2  33.3%  2.77KiB
// stdout:    503         1  16.7%      19B
// stdout:    401         1  16.7%       0B
// stdout:    400         1  16.7%     157B
// stdout:    304         1  16.7%       0B
// stdout:
// stdout: REQUESTS  SHARE  4XX  5XX    BYTES  PATH
// stdout:        2  33.3%    0    1     531B  /search
// stdout:        2  33.3%    0    0  2.27KiB  /index.html
// stdout: Rows left out: 2. Use top=0 for all.
// stdout:
// stdout: FROM                 REQUESTS  PER SECOND  4XX  5XX    BYTES
// stdout: 2024-03-02 09:00:00         4         0.4    1    1  2.79KiB
// stdout: 2024-03-02 09:00:40         1         0.1    1    0     157B
// stdout: 2024-03-02 09:01:10         1         1.0    0    0       0B
// stdout:
// stdout: table,REQUESTS,BYTES,PATHS,TIME,PER SECOND,STATUS,SHARE,4XX,5XX,PATH,FROM
// stdout: requests,6,3014,4,71000000000,0.08450704225352113,,,,,,
// stdout: statuses,2,2838,,,,200,33.333333333333336,,,,
// stdout: statuses,1,19,,,,503,16.666666666666668,,,,
// stdout: statuses,1,0,,,,401,16.666666666666668,,,,
// stdout: statuses,1,157,,,,400,16.666666666666668,,,,
// stdout: statuses,1,0,,,,304,16.666666666666668,,,,
// stdout: paths,2,531,,,,,33.333333333333336,0,1,/search,
// stdout: paths,2,2326,,,,,33.333333333333336,0,0,/index.html,
// stdout: paths,1,157,,,,,16.666666666666668,1,0,\x16\x03\x01,
// stdout: paths,1,0,,,,,16.666666666666668,1,0,/login,
// stdout: rates,5,3014,,,0.08333333333333333,,,2,1,,2024-03-02 09:00:00
// stdout: rates,1,0,,,0.09090909090909091,,,0,0,,2024-03-02 09:01:00
// stdout: REQUESTS  PATHS
// stdout:        2      1
// stdout:
// stdout: STATUS  REQUESTS  SHARE
// stdout:    500         1  50.0%
// stdout:    200         1  50.0%
// stdout:
// stdout: REQUESTS   SHARE  4XX  5XX  PATH
// stdout:        2  100.0%    0    1  /a
// stdout:
// stdout: this CRI log does not hold `args->status`
