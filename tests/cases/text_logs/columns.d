// run: printf '1.5;read;10\n2,5;write\n3.5;read;5\n' | dtq -qr - --columns 'ts, event,size' --time-unit s -n 'event:::read { printf("%d %d\n", timestamp, args->size); }'
// run: printf '4\n5\n' | dtq -qr - --columns n -n 'event::: { @ = sum(args->n); }'
// run: printf '1,2,3\n' | dtq -qr - --columns a,b -n 'event::: {}'
// run: printf '1,2\n' | dtq -qr - --columns a,b --read-as syslog -n 'event::: {}'
// run: printf '1,2\n' | dtq -qr - --columns , -n 'event::: {}'
// stdout: 1500000000 10
// stdout: 3500000000 5
// stdout:
// stdout:
// stdout:                 9
// stderr: dtq: warning: standard input: line 2: a row that does not have the header's 3 columns; 1 record skipped
// stderr: dtq: error: --columns names 2 columns, but the first row of standard input has 3
// stderr: dtq: error: --columns is for CSV, not for --read-as syslog
// stderr: dtq: error: --columns takes names with commas between them, such as time,event,size, not `,`
// stderr: dtq: `dtq --help` lists the flags
// status: 2
