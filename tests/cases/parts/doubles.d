// A field may have fractions in one input and none in the next. The answer is that of all the events.
// run: work=$(mktemp -d); trap 'rm -r "$work"' EXIT
// run: cat mixed/whole.jsonl mixed/fractions.jsonl | dtq -qs doubles.d -r - >"$work/all"; cat "$work/all"
// run: dtq -qs doubles.d --each mixed/whole.jsonl mixed/fractions.jsonl | cmp - "$work/all"
// run: dtq -qs doubles.d -r mixed/whole.jsonl --partial "$work/1"; dtq -qs doubles.d -r mixed/fractions.jsonl --partial "$work/2"
// run: cd /; dtq merge "$work/2" "$work/1" | cmp - "$work/all"
#pragma D depends_on library ../user_functions/lib/scale.d

event:::request
{
	@sum = sum(args->ms); @min = min(args->ms); @max = max(args->ms); @avg = avg(args->ms);
	@stddev = stddev(args->ms); @median = percentile(args->ms, 50); @distinct = distinct(args->ms);
	@keys[args->ms] = count();
	@linear = lquantize(args->ms, 0, 4, 2);
	@seconds = sum(scaled(args->ms, 1000));
}
// stdout:
// stdout:            307.25
// stdout:              0.25
// stdout:               300
// stdout:             61.45
// stdout:  119.279964788727
// stdout:                 3
// stdout:                 4
// stdout:              0.25                1
// stdout:                 1                1
// stdout:               300                1
// stdout:                 3                2
// stdout:
// stdout:            value  ------------- Distribution ------------- count    $
// stdout:              < 0 |                                         0        $
// stdout:                0 |@@@@@@@@@@@@@@@@                         2        $
// stdout:                2 |@@@@@@@@@@@@@@@@                         2        $
// stdout:             >= 4 |@@@@@@@@                                 1        $
// stdout:
// stdout:           0.30725
