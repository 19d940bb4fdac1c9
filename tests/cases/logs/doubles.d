// A field with fractions is a double. NaN is a missing value, and an infinity is a value.
// run: printf '{"x":%s}\n' 12.5 3 1e-3 6.02e23 -Infinity '"Infinity"' NaN null | dtq -qr - -s doubles.d
// run: printf 'event;x\na;0,1\na;1.234,5\na;7\na;\n' | dtq -qr - -s doubles.d
// run: printf '{"x":%s}\n' 1 null | dtq -qr - --default x=0.5 -s doubles.d
// run: printf '{"x":%s}\n' 1 '"2.5"' '"soon"' | dtq -qr - --field-type x=double -s doubles.d
// run: printf '{"event":"%s","x":%s}\n' whole 3 part 0.5 | dtq -qr - -s doubles.d
// run: echo '[{"ph":"i","name":"a","ts":1,"args":{"x":0.25}}]' | dtq -qr - -n 'span::: { trace(args->x); }'
event::: /present(args->x)/ { printf("%g ", args->x / 2); }
event::: /!present(args->x)/ { printf("none "); }
// stdout: 6.25 1.5 0.0005 3.01e+23 -inf inf none none $
// stdout: 0.05 617.25 3.5 none $
// stdout: 0.5 0.25 $
// stdout: 0.5 1.25 none $
// stdout: 1.5 0.25 $
// stdout: 0.25
// stderr: dtq: standard input: line 3: `args->x` is `soon`, which a double cannot hold; such values are a fault to read without `--field-type x=string`
