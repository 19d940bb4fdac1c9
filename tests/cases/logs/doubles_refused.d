// What a double cannot be is an error that names the way out.
// run: sum() { dtq -qr - -n 'event::: { @ = sum(args->x); }' "$@"; }
// run: printf '{"x":%s}\n' 0.5 2 '"soon"' | sum
// run: echo '{"x":0.5}' | sum --default x=soon
// run: echo '{"x":0.5}' | sum --scale x=10 --field-type x=double
// run: echo '{"x":0.5}' | sum --field-type x=float
// stderr: <command line>:1:20: error: `args->x` holds numbers, but also values that are not of their type, such as `soon` at line 3; make those a fault to read with `--field-type x=double`, or keep the text with `--field-type x=string`
// stderr:     1 | event::: { @ = sum(args->x); }
// stderr:       |                    ^~~~~~~
// stderr: dtq: error: `args->x` is a double, so its --default cannot be `soon`
// stderr: dtq: error: --scale makes `args->x` an integer, so it cannot be a double
// stderr: dtq: error: --field-type takes FIELD=int, FIELD=uint, FIELD=double or FIELD=string, not `x=float`
// stderr: dtq: `dtq --help` lists the flags
// status: 2
