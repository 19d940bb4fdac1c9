// The query under `home` does not count towards the three under `order`. A run without a child fails.
// run: check() { dtq check -s no_repeated_spans "$@" 2>&1 | grep -v 'never ended\|^$\|assertion `'; }
// run: check -r shop.json max_repeats=2
// run: check -r shop.json max_repeats=3
// run: check -r shop.json spans=order
// run: check -r ../scripts/nested.json max_repeats=0 spans=parse
// stdout: MOST  PARENTS  TRACE  PARENT  SERVICE  SPAN
// stdout:    3        1  2      order   db       query
// stdout: Spans with a parent that were judged: 8.
// stdout:   | a span is repeated: query comes 3 times under one order (most_repeats = 3, $max_repeats = 2), in END
// stdout: dtq: failed 1 of 2 checks (status 3)
// stdout: Spans with a parent that were judged: 8.
// stdout: dtq: passed 2 checks
// stdout: Spans with a parent that were judged: 0.
// stdout: FAILED: no_repeated_spans: an assertion of a tick or of END was never reached; give `--allow no-events` if that is expected
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout: MOST  PARENTS  PARENT   CATEGORY  SPAN
// stdout:    1        1  compile  front     parse
// stdout:    1        1  parse    front     parse
// stdout: Spans with a parent that were judged: 2.
// stdout:   | a span is repeated: parse comes 1 times under one parse (most_repeats = 1, $max_repeats = 0), in END
// stdout: dtq: failed 1 of 2 checks (status 3)
