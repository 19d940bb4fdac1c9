// A clause runs once for a firing, however many of its descriptions match.
// args: -q -r files.strace
syscall::read:entry, syscall::r*:entry { printf("%s\n", probefunc); }
// stdout: read
// stdout:
