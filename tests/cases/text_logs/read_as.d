// run: printf 'one\n\n{"a":1}\r\n  last' | dtq -qr - --read-as lines -n 'event:::line { printf("<%s>", args->text); }'
// run: printf 'one\rtwo\r' | dtq -qr - --read-as lines -n 'event::: {}'
// The start of a name is enough.
// run: printf '%s\n' banner and more 'Mar  2 10:00:00 host app: text' | dtq -qr - --read-as sys -n 'event::: { trace(args->message); }'
// run: printf 'word\nab\ncd\n' | dtq -qr - --read-as CSV -n 'event::: { printf("%s ", args->word); }'
// run: printf 'city,2023,2024\nOslo,1,2\n' | dtq -qr - --read-as csv -n 'event::: { trace(args->_2024); }'
// run: for format in perf.data trace.dat dtq; do echo text | dtq -qr - --read-as $format -n 'event::: {}'; done
// run: echo text | dtq -qr - --read-as c -n 'event::: {}' 2>&1 | sed 's/, .*;/, ...;/'
// stdout: <one><><{"a":1}><  last>
// stdout: text
// stdout: ab cd $
// stdout: 2
// stdout: dtq: error: --read-as takes one of access-log, ...; not `c`
// stderr: dtq: error: the lines of standard input end with CR alone; convert it with `tr '\r' '\n'`
// stderr: dtq: warning: standard input: line 1 (`banner`): not a line of syslog; 3 records skipped
// stderr: dtq: standard input: line 1 is taken to be the header; if there is none, give --columns
// stderr: dtq: error: cannot read standard input: its perf.data header is damaged or cut short
// stderr: dtq: error: cannot read standard input: it is cut short
// stderr: dtq: error: standard input is not a dtq recording
