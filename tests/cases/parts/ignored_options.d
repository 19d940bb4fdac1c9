// What is said of the script's options is said once.
// run: dtq -qs ignored_options.d -x switchrate=1hz --each mixed
// run: dtq diff -s ignored_options.d -x switchrate=1hz mixed/whole.jsonl mixed/fractions.jsonl
BEGIN { setopt("aggrate", "1s"); }
event::: { @ = count(); }
// stdout:
// stdout:                 5
// stdout: @: count
// stdout:          OLD          NEW       CHANGE
// stdout:            3            2           -1     -33.3%
// stderr: dtq: warning: the option `switchrate` has no effect in dtq
// stderr: dtq: warning: the option `aggrate` has no effect in dtq
// stderr: dtq: warning: the option `switchrate` has no effect in dtq
// stderr: dtq: warning: the option `aggrate` has no effect in dtq
