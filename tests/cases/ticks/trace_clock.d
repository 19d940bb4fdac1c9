// Ticks fire at start + k * period, through idle gaps, and before an event at the same time.
// args: -q -r gaps.strace
BEGIN { start = timestamp; }
tick-1s, syscall:::entry, END { printf("%4d ms %s\n", (timestamp - start) / 1000000, probename); }
// stdout:    0 ms entry
// stdout: 1000 ms tick-1s
// stdout: 1000 ms entry
// stdout: 2000 ms tick-1s
// stdout: 3000 ms tick-1s
// stdout: 4000 ms tick-1s
// stdout: 4500 ms entry
// stdout: 4500 ms END
// stdout:
