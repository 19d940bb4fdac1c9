// A date in a column of another name goes with the time of day.
// run: printf 'work_day,time\n2024-03-01,17:00:00\n2024-03-02,08:00:00\n' | dtq -qr - -n 'event::: { printf("%Y\n", walltimestamp); }'
// Rows that outgrow the header.
// run: printf 'event,x\na,1\na,2,red\n' | dtq -qr - -n 'event::: { @ = sum(args->x); }'
// With semicolons, a point may part thousands.
// run: printf 'event;x\na;1.000\na;2.500\n' | dtq -qr - --scale x=1000 -n 'event::: { @ = sum(args->x); }'
// A table of many columns.
// run: (seq -s, -f c%g 5000; seq -s, 5000) | dtq -qr - -n 'event::: { trace(args->c4999); }'
// Half a surrogate pair is one bad character.
// run: echo '{"event":"a","text":"x\u0041\ud800\"y"}' | dtq -qr - -n 'event::: { printf("%S", args->text); }'
// Times under an unusual name are pointed out.
// run: echo '{"event":"a","made_at":"2024-03-01T17:00:00Z"}' | dtq -qr - -n 'event::: { trace(timestamp); }'
// stdout: 2024 Mar  1 17:00:00
// stdout: 2024 Mar  2 08:00:00
// stdout:
// stdout:
// stdout:                 1
// stdout: 4999
// stdout: xA\357\277\275\"y
// stderr: dtq: standard input: times without a zone are taken as UTC; --time-zone gives another
// stderr: dtq: warning: standard input: line 3: a row that does not have the header's 2 columns; 1 record skipped
// stderr: <command line>:1:20: error: `args->x` holds numbers whose comma or point may mark thousands or a fraction, such as `1.000` at line 2; say which with `--decimal-mark .` or `--decimal-mark ,`, or keep the text with `--field-type x=string`
// stderr:     1 | event::: { @ = sum(args->x); }
// stderr:       |                    ^~~~~~~
// stderr: <command line>:1:18: error: this JSON log does not hold timestamps
// stderr:     1 | event::: { trace(timestamp); }
// stderr:       |                  ^~~~~~~~~
// stderr:       = none of its columns has a usual name for the time; if `made_at` holds it, give `--time-column made_at`
// status: 1
