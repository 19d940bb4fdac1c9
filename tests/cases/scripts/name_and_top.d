// A name may be given whole, though Linux keeps 15 bytes of it. A shorter beginning does not match.
// run: dtq -s errinfo -r long_name.strace name=a_rather_long_program top=0
// run: dtq -s errinfo -r long_name.strace name=a_rather
// stdout: FAILED  CALLS  SHARE
// stdout:      2      3  66.7%
// stdout:
// stdout: COUNT  NAME             SYSCALL  ERROR   MEANING
// stdout:     1  a_rather_long_p  close    EBADF   Bad file descriptor
// stdout:     1  a_rather_long_p  chdir    ENOENT  No such file or directory
// stdout:
// stdout: FAILED  CALLS  SHARE
// stdout:      0      0      -
// stdout:
