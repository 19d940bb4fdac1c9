// run: dtq -qn 'BEGIN { printf("%g %s\n", $1 * 2, $$1); exit(0); }' 0.25
// run: dtq -qs arguments.d
// run: dtq -qs arguments.d limit=-3
// run: dtq -qs arguments.d limit=much
#pragma D parameter limit 0.5 "A fraction"
BEGIN { printf("%g %s\n", $limit / 2, $$limit); exit(0); }
// stdout: 0.5 0.25
// stdout:
// stdout: 0.25 0.5
// stdout:
// stdout: -1.5 -3
// stdout:
// stderr: dtq: error: `limit` takes a number, such as 2 or 0.25, not `much`
// status: 1
