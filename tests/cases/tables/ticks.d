// Rows of successive ticks make one table, unless something is printed between them.
syscall:::entry { @ = count(); }
tick-500ms, END { row("rate", "AT", as_seconds(timestamp - 1700000000000000000, 2), "CALLS", aggval(@)); trunc(@); }
// run: dtq -qs ticks.d -r ../checks/new.strace
// run: dtq -qs ticks.d -n 'tick-500ms { printf("Next\n"); }' -r ../checks/new.strace
// stdout:   AT  CALLS
// stdout: 0.50      9
// stdout: 1.00      0
// stdout: 1.07      2
// stdout:
// stdout:   AT  CALLS
// stdout: 0.50      9
// stdout: Next
// stdout:   AT  CALLS
// stdout: 1.00      0
// stdout: Next
// stdout:   AT  CALLS
// stdout: 1.07      2
// stdout:
