// Each kind of open, with paths completed from the working directory and from a descriptor.
// run: dtq -s opensnoop -r build.strace
// run: dtq -s opensnoop -r build.strace failed=1 name=as path=two
// run: dtq -s opensnoop -r seeks.strace
// run: dtq -s opensnoop -r ../../traces/io_threads.data 2>&1 | head -1
// stdout:     TIME  PID  NAME  RESULT  FD  MODE  PATH
// stdout: 0.020010  100  make  ENOENT   -  r     /src/GNUmakefile
// stdout: 0.030030  100  make  ok       3  r     /src/Makefile
// stdout: 0.130010  101  cc    ok       3  r     /src/out
// stdout: 0.140020  101  cc    ok       4  rw+t  /src/out/a.o
// stdout: 0.150010  101  cc    EACCES   -  wa    /src/log
// stdout: 0.160010  101  cc    ok       5  w+t   /tmp/a.s
// stdout: 0.320010  103  as    ENOENT   -  r     /src/one.inc
// stdout: 0.330010  103  as    ENOENT   -  r     /src/two.inc
// stdout:
// stdout:     TIME  PID  NAME  RESULT  FD  MODE  PATH
// stdout: 0.330010  103  as    ENOENT   -  r     /src/two.inc
// stdout:
// stdout: TIME  PID  NAME  RESULT  FD  MODE  PATH
// stdout:    -    7  app   ok       3  rw    /data/table
// stdout:
// stdout: opensnoop:37:10: error: this perf.data file does not hold the process's memory
