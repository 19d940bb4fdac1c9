// A clause runs once for each of its descriptions that matches.
// args: -q -r files.strace
syscall::read:entry, syscall::r*:entry { printf("%s\n", probefunc); }
// stdout: read
// stdout: read
// stdout:
