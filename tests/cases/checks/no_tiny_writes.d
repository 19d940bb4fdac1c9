// A trace without memory has no names, and so has the descriptors' numbers.
// run: dtq check -s no_tiny_writes -r new.strace max_tiny_writes=4
// run: dtq check -s no_tiny_writes -r new.strace max_tiny_writes=4 min_write=101
// run: sed -E 's/write.3, "a".*/sendfile(3, 0, NULL, 1) = 1/; s/write.3, "b".*/splice(0, NULL, 3, NULL, 1, 0) = 1/; s/write.3, "c".*/copy_file_range(0, NULL, 3, NULL, 1, 0) = 1/; s/write.3, "d".*/sendfile(3, 0, NULL, 1) = 0/' new.strace | dtq check -s no_tiny_writes -r - 2>/dev/null
// run: dtq check -s no_tiny_writes -r ../../traces/io_threads.data
// stdout: TINY WRITES  NAME             FILE
// stdout:           4  app              out
// stdout:
// stdout: TINY WRITES  NAME             FILE
// stdout:           5  app              out
// stdout:
// stdout: TINY WRITES  NAME             FILE
// stdout:           3  app              out
// stdout:
// stdout: TINY WRITES  NAME             FILE
// stdout:          60  io-writer        descriptor 3
// stdout:          60  io-writer        descriptor 5
// stdout:
// stderr: dtq: passed 2 checks
// stderr: FAILED: no_tiny_writes:96: assertion `... made ... writes of under ... bytes to ..., and may make ...` failed
// stderr:   | app made 5 writes of under 101 bytes to out, and may make 4
// stderr: dtq: failed 1 of 2 checks (status 3)
// stderr: FAILED: no_tiny_writes:96: assertion `... made ... writes of under ... bytes to ..., and may make ...` failed 2 times
// stderr:   | io-writer made 60 writes of under 16 bytes to descriptor 3, and may make 32
// stderr:   | io-writer made 60 writes of under 16 bytes to descriptor 5, and may make 32
// stderr: dtq: failed 1 of 2 checks (status 3)
// status: 3
