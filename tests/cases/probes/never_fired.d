// A note tells of a probe that never fired, if a relative did or if nothing did.
// run: dtq -q -r files.strace -n 'syscall::open:entry { @ = count(); }'
// run: dtq -q -r files.strace -n 'syscall::mkdir:entry { @ = count(); }'
// run: dtq -q -r files.strace -n 'syscall::mkdir:entry, syscall::read:entry { @ = count(); }'
// run: dtq -q -r files.strace -n 'syscall::open:entry, syscall::openat:entry { @ = count(); }'
// stdout:
// stdout:
// stdout:
// stdout:                 1
// stdout:
// stdout:                 2
// stderr: dtq: `syscall::open:entry` never fired, but `openat` did
// stderr: dtq: `syscall::mkdir:entry` never fired
