// Events outside the window, or after exit(), are none that the script has seen.
// run: dtq -qs no_events.d -r ../aggregations/values.strace --format json --from 1s
// run: dtq -qs no_events.d -n 'BEGIN { exit(0); }' -r ../aggregations/values.strace --format json
syscall:::entry { @ = count(); }
