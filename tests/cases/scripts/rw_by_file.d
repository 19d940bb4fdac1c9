// A copy counts at both ends, a failed write not at all, and an inherited descriptor has no name.
// In io_threads.data there are no strings.
// run: dtq -s rw_by_file -r build.strace
// run: dtq -s rw_by_file -r ../../traces/io_threads.data name=io-writer
// stdout: READS  READ  WRITES  WRITTEN  NAME  FILE
// stdout:     1   700       1     1000  cc    /tmp/a.s
// stdout:     0     0       1      700  cc    /src/out/a.o
// stdout:     2   300       0        0  make  /src/Makefile
// stdout:     0     0       1        8  cc    <fd 2>
// stdout:
// stdout: READS  READ  WRITES  WRITTEN  NAME       FILE
// stdout:     0     0      60       60  io-writer  <fd 5>
// stdout:     0     0      60       60  io-writer  <fd 3>
// stdout:
