// Events outside the window, or after exit(), are none that the script has seen.
// run: dtq -qs no_events.d -r ../aggregations/values.strace --format json --from 1s
// run: dtq -qs no_events.d -n 'BEGIN { exit(0); }' -r ../aggregations/values.strace --format json
syscall:::entry { @ = count(); }
// stdout: {"type":"header","version":1}
// stdout: {"type":"doubt","kind":"no_events","text":"no event matched the script's probes"}
// stdout: {"type":"end"}
// stdout: {"type":"header","version":1}
// stdout: {"type":"end","exit":0}
// stderr: dtq: the time window is empty: the trace ends after 0.000410000 s, at @1700000000.000510000
