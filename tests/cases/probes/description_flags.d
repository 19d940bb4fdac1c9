// With -P, -m and -f, a description ends with the provider, the module or the function.
// run: dtq -q -r files.strace -P 'syscall { @ = count(); }'
// run: dtq -q -r files.strace -m 'syscall:vmlinux { @ = count(); }'
// run: dtq -q -r files.strace -f 'openat { @ = count(); }'
// stdout:
// stdout:                13
// stdout:
// stdout:                13
// stdout:
// stdout:                 4
