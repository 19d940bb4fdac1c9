// A clause may also fire on probes that have a field of that name.
// run: dtq -q -r shown.strace -n 'syscall::openat:entry, snapshot:::descriptor { printf("%s %s\n", probeprov, args->path); }'
// run: dtq -q -r build.strace -n 'syscall::execve:entry, proc:::exec { printf("%s %d\n", probeprov, present(args->path)); }'
// stdout: syscall link
// stdout: snapshot /etc/target
// stdout:
// stdout: syscall 1
// stdout: proc 0
// stdout:
