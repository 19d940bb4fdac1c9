// NaN equals itself in a baseline, as a key, as a value and as a bucket.
syscall::write:entry {
	@mean[execname] = avg(arg2 / 3.0);
	@odd[arg2 > 100 ? strtod("nan") : 0.5] = max(arg2 == 1 ? strtod("inf") : 0.1);
	@roots = sum(sqrt(arg2 - 50.0));
	@sizes = quantize(arg2 == 100 ? strtod("nan") : arg2 / 1e4);
}
// run: here=$PWD; cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp "$here"/*.strace "$here"/doubles.d .
// run: check() { dtq check -q -s doubles.d --baseline file "$@" 2>&1 >/dev/null; echo "status $?"; }
// run: check -r new.strace --update-baseline; cat file; check -r new.strace
// run: check -r old.strace --tolerance 1 --tolerance @mean=700.5
// run: for format in text csv json markdown; do dtq diff -s doubles.d old.strace new.strace --format $format; done
// stdout: dtq: file has been updated
// stdout: dtq: passed 1 check
// stdout: status 0
// stdout: dtq baseline 2
// stdout: source "strace log"
// stdout:
// stdout: @mean: avg
// stdout: @mean["app"] = 6.933333333333334
// stdout:
// stdout: @odd: max
// stdout: @odd[0.5] = inf
// stdout:
// stdout: @roots: sum
// stdout: @roots = nan
// stdout:
// stdout: @sizes: quantize
// stdout: @sizes 6.103515625e-05..0.0001220703125 = 4
// stdout: @sizes nan = 1
// stdout: dtq: passed 5 checks
// stdout: status 0
// stdout: FAILED: file: @odd differs from the baseline: 1 shrank, 1 appeared
// stdout:   | @odd[0.5] shrank from inf to 0.1 (-inf)
// stdout:   | @odd[nan] appeared: it is 0.1
// stdout: FAILED: file: @roots differs from the baseline: 1 changed
// stdout:   | @roots changed from nan to 70.67924339 (nan)
// stdout: FAILED: file: @sizes differs from the baseline: 1 went away
// stdout:   | @sizes 6.103515625e-05..0.0001220703125 went away: it was 4
// stdout: dtq: failed 3 of 5 checks (status 3)
// stdout: status 3
// stdout: @mean: avg
// stdout:          OLD          NEW       CHANGE             KEYS
// stdout:  699.3333333  6.933333333       -692.4     -99.0%  "app"
// stdout:
// stdout: @odd: max
// stdout:          OLD          NEW       CHANGE             KEYS
// stdout:          0.1          inf         +inf             0.5
// stdout:          0.1            -               went away  nan
// stdout:
// stdout: @roots: sum
// stdout:          OLD          NEW       CHANGE
// stdout:  70.67924339          nan          nan
// stdout:
// stdout: @sizes: quantize
// stdout:                           VALUES       OLD |                       NEW |                    CHANGE
// stdout: 6.103515625e-05..0.0001220703125         0 |                         4 |@@@@@@@@@@@@@@@@        +4
// stdout:                        0.25..0.5         1 |@@@@                     0 |                        -1
// stdout:                              nan         1 |@@@@                     1 |@@@@
// stdout: name,key1,low,high,old,new,change
// stdout: mean,app,,,699.3333333333333,6.933333333333334,-692.4
// stdout: odd,0.5,,,0.1,Infinity,Infinity
// stdout: odd,NaN,,,0.1,,
// stdout: roots,,,,70.67924338702248,NaN,NaN
// stdout: sizes,,6.103515625e-05,0.0001220703125,,4,4
// stdout: sizes,,0.25,0.5,1,,-1
// stdout: sizes,,NaN,NaN,1,1,0
// stdout: {"type":"header","version":1}
// stdout: {"type":"change","name":"mean","function":"avg","keys":["app"],"old":699.3333333333333,"new":6.933333333333334}
// stdout: {"type":"change","name":"odd","function":"max","keys":[0.5],"old":0.1,"new":"Infinity"}
// stdout: {"type":"change","name":"odd","function":"max","keys":["NaN"],"old":0.1,"new":null}
// stdout: {"type":"change","name":"roots","function":"sum","keys":[],"old":70.67924338702248,"new":"NaN"}
// stdout: {"type":"change","name":"sizes","function":"quantize","keys":[],"low":6.103515625e-05,"high":0.0001220703125,"old":null,"new":4}
// stdout: {"type":"change","name":"sizes","function":"quantize","keys":[],"low":0.25,"high":0.5,"old":1,"new":null}
// stdout: {"type":"change","name":"sizes","function":"quantize","keys":[],"low":"NaN","high":"NaN","old":1,"new":1}
// stdout: {"type":"end"}
// stdout:
// stdout: ` @mean: avg `
// stdout:
// stdout: | key | old | new | change |  |
// stdout: | --- | ---: | ---: | ---: | ---: |
// stdout: | `app` | 699.3333333 | 6.933333333 | -692.4 | -99.0% |
// stdout:
// stdout: ` @odd: max `
// stdout:
// stdout: | key | old | new | change |  |
// stdout: | ---: | ---: | ---: | ---: | ---: |
// stdout: | 0.5 | 0.1 | inf | +inf |  |
// stdout: | nan | 0.1 | - |  | went away |
// stdout:
// stdout: ` @roots: sum `
// stdout:
// stdout: | old | new | change |  |
// stdout: | ---: | ---: | ---: | ---: |
// stdout: | 70.67924339 | nan | nan |  |
// stdout:
// stdout: ` @sizes: quantize `
// stdout:
// stdout: | values | old | new | change |  |
// stdout: | ---: | ---: | ---: | ---: | ---: |
// stdout: | 6.103515625e-05..0.0001220703125 | - | 4 | +4 | appeared |
// stdout: | 0.25..0.5 | 1 | - | -1 | went away |
// stdout: | nan | 1 | 1 |  |  |
