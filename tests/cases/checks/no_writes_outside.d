// The log does not tell where the program began, until a getcwd is put in.
// run: dtq check -s no_writes_outside -r paths.strace folders=out:/tmp/
// run: dtq check -s no_writes_outside -r paths.strace folders=.:/tmp:/etc:/dev/shm 2>/dev/null
// run: sed '1a 100 getcwd("/etc/app", 100) = 9' paths.strace | dtq check -s no_writes_outside -r - folders=..:/tmp 2>/dev/null
// run: dtq check -s no_writes_outside -r old.strace folders=1:2:3:4:5:6:7:8:9:. 2>&1 | tail -n 1
// stdout: CHANGES  NAME  SYSCALL    PATH
// stdout:       1  app   creat      output/a
// stdout:       1  app   linkat     ../a
// stdout:       1  app   mkdirat    <unknown>/a
// stdout:       1  app   open       /etc/motd
// stdout:       1  app   openat     /dev/shm/a
// stdout:       1  app   openat2    written
// stdout:       1  app   utimensat  written
// stdout:
// stdout: CHANGES  NAME  SYSCALL  PATH
// stdout:       1  app   linkat   ../a
// stdout:       1  app   mkdirat  <unknown>/a
// stdout:
// stdout: CHANGES  NAME  SYSCALL  PATH
// stdout:       1  app   mkdirat  <unknown>/a
// stdout:       1  app   openat   /dev/shm/a
// stdout:
// stdout: dtq: passed 2 checks
// stderr: dtq: the trace does not show every close, so fds[] may name a file that a descriptor no longer refers to
// stderr: FAILED: no_writes_outside:191: assertion `... changed ... with ..., outside ...` failed 7 times
// stderr:   | app changed output/a with creat, outside out:/tmp/
// stderr:   | app changed ../a with linkat, outside out:/tmp/
// stderr:   | app changed <unknown>/a with mkdirat, outside out:/tmp/
// stderr:   | app changed /etc/motd with open, outside out:/tmp/
// stderr:   | app changed /dev/shm/a with openat, outside out:/tmp/
// stderr:   | app changed written with openat2, outside out:/tmp/
// stderr:   | app changed written with utimensat, outside out:/tmp/
// stderr: dtq: failed 1 of 2 checks (status 3)
