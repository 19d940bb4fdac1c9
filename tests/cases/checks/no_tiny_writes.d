// A trace without memory has no names, and so has the descriptors' numbers.
// run: dtq check -s no_tiny_writes -r new.strace max_tiny_writes=4
// run: dtq check -s no_tiny_writes -r new.strace max_tiny_writes=4 min_write=101
// run: dtq check -s no_tiny_writes -r ../../traces/io_threads.data
// stdout: TINY WRITES  NAME             FILE
// stdout:           4  app              out
// stdout:
// stdout: TINY WRITES  NAME             FILE
// stdout:           5  app              out
// stdout:
// stdout: TINY WRITES  NAME             FILE
// stdout:          60  io-writer        descriptor 3
// stdout:          60  io-writer        descriptor 5
// stdout:
// stderr: dtq: passed 2 checks
// stderr: FAILED: no_tiny_writes:55: assertion `this->tiny_writes <= $max_tiny_writes` failed
// stderr:   | app made writes of under 101 bytes to out (this->tiny_writes = 5, $max_tiny_writes = 4), in END
// stderr: dtq: failed 1 of 2 checks (status 3)
// stderr: FAILED: no_tiny_writes:55: assertion `this->tiny_writes <= $max_tiny_writes` failed 2 times
// stderr:   | io-writer made writes of under 16 bytes to descriptor 3 (this->tiny_writes = 60, $max_tiny_writes = 32), in END
// stderr:   | io-writer made writes of under 16 bytes to descriptor 5 (this->tiny_writes = 60, $max_tiny_writes = 32), in END
// stderr: dtq: failed 1 of 2 checks (status 3)
// status: 3
