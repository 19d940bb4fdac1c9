// One run has integers in a field, and the other doubles. Only what has changed differs.
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp "$here"/mixed_numbers.d .
// run: log() { printf '{"event":"r","v":%s}\n' "$@"; }; log 7 -3 0 1 >old; log 7 -3 0 1 100.5 >new
// run: dtq diff --changed -n 'event::: { @ = quantize(args->v); }' old new
// run: dtq check -qs mixed_numbers.d -r old --baseline file --update-baseline >/dev/null
// run: dtq check -qs mixed_numbers.d -r new --baseline file 2>&1 >/dev/null
// run: dtq check -qs mixed_numbers.d -r new --baseline file --update-baseline >/dev/null
// run: dtq check -qs mixed_numbers.d -r old --baseline file 2>&1 >/dev/null
// run: log 1 2 >whole; log 1 2 1.5 >fractions; mean='event::: { @ = avg(args->v); }'
// run: dtq diff -n "$mean" whole fractions; cat whole | dtq diff -n "$mean" fractions - --changed
// run: printf 'dtq baseline 1\n@: avg\n@ = 1\n' >file; dtq check -qn "$mean" -r fractions --baseline file 2>&1 >/dev/null
// run: log 0.5 1.5 | dtq check -qn "$mean" -r - --baseline file --update-baseline >/dev/null; tail -1 file
// run: dtq check -qn "$mean" -r fractions --baseline file 2>&1 >/dev/null; echo "status $?"
event:::
{
	@keys[args->v] = count();
	@powers = quantize(args->v);
	@linear = lquantize(args->v, -2, 6, 2);
	@logarithmic = llquantize(args->v, 10, 0, 1, 10);
}
// stdout: @: quantize
// stdout:                 VALUES       OLD |                       NEW |                    CHANGE
// stdout:                 -4..-2         1 |@@@@@@@@@@@@@@@@         1 |@@@@@@@@@@@@@@@@
// stdout:                      0         1 |@@@@@@@@@@@@@@@@         1 |@@@@@@@@@@@@@@@@
// stdout:                   1..2         1 |@@@@@@@@@@@@@@@@         1 |@@@@@@@@@@@@@@@@
// stdout:                   4..8         1 |@@@@@@@@@@@@@@@@         1 |@@@@@@@@@@@@@@@@
// stdout:                64..128         0 |                         1 |@@@@@@@@@@@@@@@@        +1
// stdout: FAILED: file: @keys differs from the baseline: 1 appeared
// stdout:   | @keys[100.5] appeared: it is 1
// stdout: FAILED: file: @linear differs from the baseline: 1 grew
// stdout:   | @linear 6..inf grew from 1 to 2 (+1, +100.0%)
// stdout: FAILED: file: @logarithmic differs from the baseline: 1 appeared
// stdout:   | @logarithmic 100..inf appeared: it is 1
// stdout: FAILED: file: @powers differs from the baseline: 1 appeared
// stdout:   | @powers 64..128 appeared: it is 1
// stdout: dtq: failed 4 of 5 checks (status 3)
// stdout: FAILED: file: @keys differs from the baseline: 1 went away
// stdout:   | @keys[100.5] went away: it was 1
// stdout: FAILED: file: @linear differs from the baseline: 1 shrank
// stdout:   | @linear 6.. shrank from 2 to 1 (-1, -50.0%)
// stdout: FAILED: file: @logarithmic differs from the baseline: 1 went away
// stdout:   | @logarithmic 100..inf went away: it was 1
// stdout: FAILED: file: @powers differs from the baseline: 1 went away
// stdout:   | @powers 64..128 went away: it was 1
// stdout: dtq: failed 4 of 5 checks (status 3)
// stdout: @: avg
// stdout:          OLD          NEW       CHANGE
// stdout:          1.5          1.5
// stdout: FAILED: file: @ may be as in the baseline, but one of the two runs had only integers, whose avg() drops its fraction; make both with `--field-type NAME=double`
// stdout:   | @ grew from 1 to 1.5 (+0.5, +50.0%)
// stdout: dtq: failed 1 of 2 checks (status 4)
// stdout: @ = 1.0
// stdout: FAILED: file: @ differs from the baseline: 1 grew
// stdout:   | @ grew from 1 to 1.5 (+0.5, +50.0%)
// stdout: dtq: failed 1 of 2 checks (status 3)
// stdout: status 3
// stderr: dtq: file has been updated
// stderr: dtq: passed 1 check
// stderr: dtq: file has been updated
// stderr: dtq: passed 1 check
// stderr: dtq: nothing has changed
// stderr: dtq: file has been updated
// stderr: dtq: passed 1 check
