// Reading 96 bytes of every 4096 is a distance of 4000 and a stride of 4096. The pwrites leave the
// offset alone, so the last lseek on the file moves nothing. The second descriptor 3 is another
// file.
// run: dtq -s io_pattern -r seeks.strace
// run: dtq -s io_pattern -r ../../traces/io_threads.strace name=io-writer
// stdout: The commonest of 6 transfers:
// stdout: CALLS  PID  FD  SYSCALL   BYTES  FILE
// stdout:     3    7   3  read         96  /data/table
// stdout:     2    7   3  pwrite64    512  /data/table
// stdout:     1    7   3  read        100  /data/table
// stdout:
// stdout: The commonest of 7 seeks:
// stdout: CALLS  PID  FD  SYSCALL   DISTANCE  STRIDE  FILE
// stdout:     2    7   3  lseek         4000    4096  /data/table
// stdout:     1    7   3  pwrite64     -1536   -1024  /data/table
// stdout:     1    7   3  pwrite64         -       -  /data/table
// stdout:     1    7   3  lseek         3996       -  /data/table
// stdout:     1    7   3  lseek            0      96  /data/table
// stdout:     1    7   3  lseek            -       -  <unknown>
// stdout:
// stdout: The commonest of 80 transfers:
// stdout: CALLS    PID  FD  SYSCALL  BYTES  FILE
// stdout:    40  15560   4  write        1  b
// stdout:    40  15560   3  write        1  a
// stdout:
// stdout: The commonest of 80 seeks:
// stdout: CALLS    PID  FD  SYSCALL  DISTANCE  STRIDE  FILE
// stdout:    39  15560   4  lseek           0       1  b
// stdout:    39  15560   3  lseek           0       1  a
// stdout:     1  15560   4  lseek           0       -  b
// stdout:     1  15560   3  lseek           0       -  a
// stdout:
