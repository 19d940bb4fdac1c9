// run: dtq -qr ../../traces/logfmt.log -n 'event::: { printf("%Y|%s|%s|%d|%g|%d\n", walltimestamp, args->level, args->message, args->http.status, args->took, present(args->cached) && args->cached); }'
// run: printf '%s\n' 'event=open n=1' 'event=close n=2' 'panic: oops' 'event=open n="3' 'event=open n=4' | dtq -qr - -n 'event:::open { @ = sum(args->n); }'
// stdout: 2024 Mar  2 10:00:00|error|failed|503|2|0
// stdout: 2024 Mar  2 10:00:01|info|served "/"	in µs|200|0.25|1
// stdout:
// stdout:
// stdout:                 5
// stderr: dtq: warning: standard input: line 3 (`panic: oops`): not a line of key=value pairs; 2 records skipped
