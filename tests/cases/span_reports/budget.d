// Two of the four queries take 30ms, and a budget may be met exactly. A run that judges nothing fails.
// run: check() { dtq check -s span_budget "$@" 2>&1 | grep -v 'never ended\|^$\|assertion .a span'; }
// run: check -r shop.json spans=query max_duration=29ms
// run: check -r shop.json spans=query max_duration=30ms
// run: check -r shop.json service=db max_duration=5ms percentile=50
// run: check -r shop.json spans=misspelt
// run: check -r ../scripts/nested.json spans=read max_duration=100us
// stdout: COUNT  OVER     P99  SERVICE  SPAN
// stdout:     4     2  30.0ms  db       query
// stdout:   | a span is too slow: p99 of query in db is 30.0ms, with 2 of 4 over the budget of 29.0ms
// stdout: dtq: failed 1 of 2 checks (status 3)
// stdout: COUNT  OVER     P99  SERVICE  SPAN
// stdout:     4     0  30.0ms  db       query
// stdout: dtq: passed 2 checks
// stdout: COUNT  OVER     P50  SERVICE  SPAN
// stdout:     4     2  5.00ms  db       query
// stdout: dtq: passed 2 checks
// stdout: FAILED: span_budget: no event matched the predicates, so nothing was aggregated; give `--allow no-events` if that is expected
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout: COUNT  OVER    P99  CATEGORY  SPAN
// stdout:     2     1  250us  disk      read
// stdout:   | a span is too slow: p99 of read in disk is 250us, with 1 of 2 over the budget of 100us
// stdout: dtq: failed 1 of 2 checks (status 3)
