// Speculated output appears when it is committed, and never if it is discarded.
// args: -q -r ../probes/files.strace
syscall::openat:entry { self->spec = speculation(); }
syscall::openat:entry { speculate(self->spec); printf("opening %s\n", copyinstr(arg1)); }
syscall::openat:return { printf("returned %d\n", arg0); }
syscall::openat:return /errno != 0/ { commit(self->spec); }
syscall::openat:return /errno == 0/ { discard(self->spec); }
// stdout: returned -1
// stdout: opening /etc/absent
// stdout: returned 3
// stdout:
