// run: dtq -s dtruss -r build.strace
// run: dtq -s dtruss -r build.strace call=%file failed=1
// run: dtq -s dtruss -r build.strace call='!%file,%process' name=cc
// run: dtq -s dtruss -r build.strace path=.o --format csv
// stdout:     TIME  PID  TID  NAME  ELAPSED  CALL
// stdout: 0.000000  100  100  make   1.00ms  execve("/bin/make", ["make", "all"], 0x7ffc0000) = 0
// stdout: 0.005000  100  100  make   1.00us  brk(NULL) = 0x5000
// stdout: 0.010000  100  100  make   10.0us  chdir("/src") = 0
// stdout: 0.020000  100  100  make   10.0us  openat(AT_FDCWD, "GNUmakefile", O_RDONLY) = -1 ENOENT (No such file or directory)
// stdout: 0.030000  100  100  make   30.0us  openat(AT_FDCWD, "Makefile", O_RDONLY|O_CLOEXEC) = 3
// stdout: 0.040000  100  100  make    100us  read(3, "all:"..., 4096) = 300
// stdout: 0.050000  100  100  make   20.0us  read(3, "", 4096) = 0
// stdout: 0.100000  100  100  make    100us  fork() = 101
// stdout: 0.110000  101  101  make   10.0us  execve("/usr/local/bin/cc", ["cc", "a.c"], 0x7ffc0000) = -1 ENOENT (No such file or directory)
// stdout: 0.120000  101  101  cc     1.00ms  execve("/bin/cc", ["cc", "a.c"], 0x7ffc0000) = 0
// stdout: 0.130000  101  101  cc     10.0us  open("out", O_RDONLY|O_DIRECTORY) = 3
// stdout: 0.140000  101  101  cc     20.0us  openat(3, "a.o", O_RDWR|O_CREAT|O_TRUNC, 0666) = 4
// stdout: 0.150000  101  101  cc     10.0us  openat2(AT_FDCWD, "log", {flags=O_WRONLY|O_APPEND, resolve=0}, 24) = -1 EACCES (Permission denied)
// stdout: 0.160000  101  101  cc     10.0us  creat("/tmp/a.s", 0644) = 5
// stdout: 0.170000  101  101  cc      200us  write(5, "\t.text"..., 1000) = 1000
// stdout: 0.180000  101  101  cc      300us  copy_file_range(5, NULL, 4, NULL, 700, 0) = 700
// stdout: 0.190000  101  101  cc     40.0us  write(2, "warning\n", 8) = 8
// stdout: 0.195000  101  101  cc     10.0us  write(9, "lost", 4) = -1 EBADF (Bad file descriptor)
// stdout: 0.200000  100  100  make    100us  fork() = 102
// stdout: 0.300000  101  101  cc      100us  fork() = 103
// stdout: 0.310000  103  103  as     1.00ms  execve("/bin/as", ["as", "/tmp/a.s"], 0x7ffc0000) = 0
// stdout: 0.320000  103  103  as     10.0us  openat(AT_FDCWD, "one.inc", O_RDONLY) = -1 ENOENT (No such file or directory)
// stdout: 0.330000  103  103  as     10.0us  openat(AT_FDCWD, "two.inc", O_RDONLY) = -1 ENOENT (No such file or directory)
// stdout: 0.340000  103  103  as          -  tgkill(103, 103, SIGKILL) = ?
// stdout: 0.400000  101  101  cc          -  exit_group(2) = ?
// stdout: 0.500000  100  100  make   10.0us  kill(102, SIGTERM) = 0
// stdout: 0.510000  100  100  make   10.0us  kill(-101, 0) = -1 ESRCH (No such process)
// stdout: 0.600000  100  100  make    100us  fork() = 101
// stdout: 0.610000  101  101  make        -  exit_group(0) = ?
// stdout: 1.000000  100  100  make        -  exit_group(1) = ?
// stdout:
// stdout:     TIME  PID  TID  NAME  ELAPSED  CALL
// stdout: 0.020000  100  100  make   10.0us  openat(AT_FDCWD, "GNUmakefile", O_RDONLY) = -1 ENOENT (No such file or directory)
// stdout: 0.110000  101  101  make   10.0us  execve("/usr/local/bin/cc", ["cc", "a.c"], 0x7ffc0000) = -1 ENOENT (No such file or directory)
// stdout: 0.150000  101  101  cc     10.0us  openat2(AT_FDCWD, "log", {flags=O_WRONLY|O_APPEND, resolve=0}, 24) = -1 EACCES (Permission denied)
// stdout: 0.320000  103  103  as     10.0us  openat(AT_FDCWD, "one.inc", O_RDONLY) = -1 ENOENT (No such file or directory)
// stdout: 0.330000  103  103  as     10.0us  openat(AT_FDCWD, "two.inc", O_RDONLY) = -1 ENOENT (No such file or directory)
// stdout:
// stdout:     TIME  PID  TID  NAME  ELAPSED  CALL
// stdout: 0.170000  101  101  cc      200us  write(5, "\t.text"..., 1000) = 1000
// stdout: 0.180000  101  101  cc      300us  copy_file_range(5, NULL, 4, NULL, 700, 0) = 700
// stdout: 0.190000  101  101  cc     40.0us  write(2, "warning\n", 8) = 8
// stdout: 0.195000  101  101  cc     10.0us  write(9, "lost", 4) = -1 EBADF (Bad file descriptor)
// stdout:
// stdout: TIME,PID,TID,NAME,ELAPSED,CALL
// stdout: 140000000,101,101,cc,20000,"openat(3, ""a.o"", O_RDWR|O_CREAT|O_TRUNC, 0666) = 4"
