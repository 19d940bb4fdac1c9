// A description without a clause records its probes with all their arguments, and prints nothing.
// run: printf '{"event":"sale","item":"pen","price":3}\n' | dtq record -o - -r - -n 'event:::' | dtq 2>/dev/null -qr - -n 'event:::sale { printf("%s %d", args->item, args->price); }'
// run: printf '7 write(4, "ab", 2) = 2\n7 close(4) = 0\n' | dtq record -o - -r - -n 'syscall::write:entry' | dtq 2>/dev/null -qr - -n 'syscall::write:entry { printf("%d %d", arg0, arg2); }'
// stdout: pen 3
// stdout: 4 2
// stderr: dtq: the script matched 1 probe
// stderr: dtq: standard input: where an event has no pid or tid, they are 0; --pid-column and --tid-column say where to find them
// stderr: dtq: standard input: where an event has no name for its process, execname is <unknown>; --comm-column says where to find it
// stderr:
// stderr: dtq: the script matched 1 probe
// stderr: dtq: standard input: the log does not name every thread, so execname is "<unknown>" for some; record with `strace -Y`, or from the start with %process included in `-e trace=`
// stderr:
