// Speculated output appears when it is committed, and never if it is discarded.
// args: -q -r ../probes/files.strace
syscall::openat:entry { self->spec = speculation(); }
syscall::openat:entry { speculate(self->spec); printf("opening with flags %#x\n", arg2); }
syscall::openat:return { printf("returned %d\n", arg0); }
syscall::openat:return /errno != 0/ { commit(self->spec); }
syscall::openat:return /errno == 0/ { discard(self->spec); }
// stdout: returned -1
// stdout: opening with flags 0x80000
// stdout: returned 3
// stdout:
