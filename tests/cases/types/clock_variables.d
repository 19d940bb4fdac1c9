// A variable that is going to hold a time is wide enough for it, though it begins as 0.
// args: -q -r ../probes/files.strace
BEGIN { self->start = 0; total = 0; last["read"] = 0; start = 0; }
syscall::read:entry { 1 ? self->start = timestamp : 1; last["read"] = timestamp; }
syscall::read:return { total += timestamp - self->start; printf("%d\n", self->start == last["read"]); }
END { printf("%d %d %d\n", last["read"] > 1L << 32, sizeof (total), sizeof (start)); }
// stdout: 1
// stdout: 1 8 4
// stdout:
