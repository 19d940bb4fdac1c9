// A tick needs a sound interval, and a trace with timestamps.
// run: dtq -r gaps.strace -n 'tick-5x { }'
// run: dtq -r gaps.strace -n 'tick-0s { }'
// run: dtq -r gaps.strace -n 'tick-1us { }'
// run: dtq -r ../scripts/untimed.strace -n 'tick-1s { }'
// stderr: <command line>:1:1: error: this is no interval
// stderr:     1 | tick-5x { }
// stderr:       | ^~~~~~~
// stderr:       = write tick-5s or tick-100ms, or a rate such as tick-10hz
// stderr: <command line>:1:1: error: the shortest tick is 200us
// stderr:     1 | tick-0s { }
// stderr:       | ^~~~~~~
// stderr: <command line>:1:1: error: the shortest tick is 200us
// stderr:     1 | tick-1us { }
// stderr:       | ^~~~~~~~
// stderr: <command line>:1:1: error: this strace log does not hold timestamps
// stderr:     1 | tick-1s { }
// stderr:       | ^~~~~~~
// stderr:       = record with `strace -f -ttt -T`
// status: 1
