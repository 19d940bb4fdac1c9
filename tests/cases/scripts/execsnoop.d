// Three programs start, and one try along PATH fails.
// run: dtq -s execsnoop -r build.strace
// run: dtq -s execsnoop -r build.strace failed=1
// run: dtq -s execsnoop -r build.strace name=as
// stdout:     TIME  PID  PPID  COMMAND
// stdout: 0.001000  100     -  make all
// stdout: 0.121000  101   100  cc a.c
// stdout: 0.311000  103   101  as /tmp/a.s
// stdout:
// stdout:     TIME  PID  PPID  NAME  ERROR   PATH
// stdout: 0.110010  101   100  make  ENOENT  /usr/local/bin/cc
// stdout:
// stdout:     TIME  PID  PPID  COMMAND
// stdout: 0.311000  103   101  as /tmp/a.s
// stdout:
