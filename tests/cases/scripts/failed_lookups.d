// run: dtq -s failed_lookups -r build.strace
// run: dtq -s failed_lookups -r build.strace name=as top=1
// stdout: MISSES  LOOKUPS  SHARE    TIME
// stdout:      4       13  30.8%  40.0us
// stdout:
// stdout: MISSES    TIME  FILE         FOUND AT
// stdout:      1  10.0us  two.inc      -
// stdout:      1  10.0us  one.inc      -
// stdout:      1  10.0us  cc           /bin/cc
// stdout:      1  10.0us  GNUmakefile  -
// stdout:
// stdout: MISSES  HITS    TIME  FOLDER
// stdout:      3     3  30.0us  /src
// stdout:      1     0  10.0us  /usr/local/bin
// stdout:
// stdout: MISSES  LOOKUPS  SHARE    TIME
// stdout:      2        3  66.7%  20.0us
// stdout:
// stdout: MISSES    TIME  FILE     FOUND AT
// stdout:      1  10.0us  two.inc  -
// stdout: Rows left out: 1. Use top=0 for all.
// stdout:
// stdout: MISSES  HITS    TIME  FOLDER
// stdout:      2     0  20.0us  /src
// stdout:
