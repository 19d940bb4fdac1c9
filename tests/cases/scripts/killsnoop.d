// A signal that ends its own sender, one that is sent, and one that finds no target.
// run: dtq -s killsnoop -r build.strace
// run: dtq -s killsnoop -r build.strace signal=SIGTERM
// run: dtq -s killsnoop -r build.strace signal=kill
// run: dtq -s killsnoop -r build.strace signal=15
// stdout:     TIME  PID  NAME  SIGNAL   TARGET    ID  RESULT
// stdout: 0.350100  103  as    SIGKILL  thread   103  -
// stdout: 0.500010  100  make  SIGTERM  process  102  ok
// stdout: 0.510010  100  make  0        group    101  ESRCH
// stdout:
// stdout:     TIME  PID  NAME  SIGNAL   TARGET    ID  RESULT
// stdout: 0.500010  100  make  SIGTERM  process  102  ok
// stdout:
// stdout:     TIME  PID  NAME  SIGNAL   TARGET   ID  RESULT
// stdout: 0.350100  103  as    SIGKILL  thread  103  -
// stdout:
// stdout:     TIME  PID  NAME  SIGNAL   TARGET    ID  RESULT
// stdout: 0.500010  100  make  SIGTERM  process  102  ok
// stdout:
