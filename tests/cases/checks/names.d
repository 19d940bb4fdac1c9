// An assertion has the same name whether it holds or fails.
syscall::write:entry { assert(arg2 > 1, "%s wrote %d %s to descriptor %d\n", execname, arg2, "bytes", arg0); }
syscall::fsync:entry { assert(0, "no call of fsync"); }
syscall::fsync:entry, syscall::nanosleep:entry { assert(0); }
syscall::close:entry { assert(arg0 == 3, "%s", execname); }
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp "$here"/*.strace "$here"/names.d .
// run: names() { dtq check -q -s names.d -r $1.strace --junit junit; sed -n 's/.*<testcase .* name="\([^"]*\)".*/\1/p' junit > $1; }
// run: names old; names new; cat old; cmp old new
// stdout:
// stdout:
// stdout: ... wrote ... to descriptor ...
// stdout: no call of fsync
// stdout: not reached in syscall::fsync:entry, syscall::nanosleep:entry
// stdout: assert(arg0 == 3)
// stdout: the answer can be trusted
// stderr: dtq: passed 5 checks
// stderr: FAILED: names.d:2: assertion `arg2 > 1` failed 4 times
// stderr:   | app wrote 1 bytes to descriptor 3 (arg2 = 1), in syscall:vmlinux:write:entry at 1700000000.002000000 s, by app (pid 200, tid 200), and 3 more like it
// stderr: FAILED: names.d:3: assertion `no call of fsync` failed
// stderr:   | no call of fsync, in syscall:vmlinux:fsync:entry at 1700000000.004000000 s, by app (pid 200, tid 200)
// stderr: FAILED: names.d:4: assertion `not reached in syscall::fsync:entry, syscall::nanosleep:entry` failed 2 times
// stderr:   | in syscall:vmlinux:fsync:entry at 1700000000.004000000 s, by app (pid 200, tid 200), and 1 more like it
// stderr: dtq: failed 3 of 5 checks (status 3)
