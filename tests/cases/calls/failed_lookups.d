// One clause serves every call that takes a path, and passes over the others.
// args: -q -r build.strace
syscall:::return /errno == ENOENT/ { @[args->path] = count(); }
// stdout:
// stdout:   /etc/missing                                                      1
// stdout:   a.h                                                               2
