// The first release's recordings have them too. One made by a script holds all that it names.
// run: dtq -q -r ../../traces/version1.dtq -n 'syscall:::entry /arg1 != 0/ { printf("%s\n", args->path); }' 2>/dev/null
// run: dtq record -r build.strace -o - -qn 'syscall:::return { @[args->fd] = count(); }' 2>/dev/null | dtq -q -r - -n 'syscall:::return { @ = count(); }'
// run: dtq -q -r build.strace --from 1550us -n 'syscall:::return { @[args->path] = count(); }'
// stdout: /etc/hosts
// stdout: /a/lo...
// stdout:
// stdout:
// stdout:                24
// stdout:
// stdout:   /bin/cc                                                           1
// stdout:   a.o                                                               1
// stdout:   c.o                                                               1
