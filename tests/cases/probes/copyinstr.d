// copyinstr() gives a logged string, at the entry or through a kept pointer at the return.
// args: -q -r files.strace
syscall::openat:entry { self->path = arg1; printf("%s %s\n", copyinstr(arg1), copyinstr(arg1, 4)); }
syscall::openat:return /errno == ENOENT/ { printf("no %s\n", copyinstr(self->path)); }
// stdout: /etc/absent /etc
// stdout: no /etc/absent
// stdout: notes note
// stdout:
