// run: log() { printf '%s\n' '[2024-03-02 10:00:01,5] ERROR 12ms it broke' '	at main' 'a stray line' '[2024-03-02 10:00:00,0] INFO caf\351' 'another' | sed 's/\\351/\xe9/'; }
// run: log | dtq -qr - --time-zone UTC --pattern '^\[(?P<time>[^]]+)\] (?<event>\w+) (?:(?P<ms>\d+)ms )?(?P<message>.*)' -n 'event::: { printf("%Y|%s|%d|%S\n", walltimestamp, probename, present(args->ms) ? args->ms : -1, args->message); }'
// run: log | dtq -qr - --pattern 'took (?P<ms>\d+)' -n 'event::: { @ = sum(args->ms); }'
// run: log | dtq -qr - --pattern '(\d+)ms' -n 'event::: {}'
// run: log | dtq -qr - --pattern '(?P<ms>\d+' -n 'event::: {}'
// run: log | dtq -qr - --pattern '(?P<ms>\d+)' --read-as csv -n 'event::: {}'
// stdout: 2024 Mar  2 10:00:00|INFO|-1|caf\351
// stdout: 2024 Mar  2 10:00:01|ERROR|12|it broke\n\tat main
// stdout:
// stderr: dtq: warning: standard input: line 3 (`a stray line`): does not match --pattern; 2 records skipped
// stderr: dtq: error: no line of standard input can be read; line 1 (`[2024-03-02 10:00:01,5] ERROR 12ms it broke`): does not match --pattern
// stderr: dtq: error: --pattern takes a pattern with a named group for each field, such as (?P<size>\d+), not `(\d+)ms`
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: the pattern is not valid: missing ): (?P<ms>\d+
// stderr: dtq: `dtq --help` lists the flags
// stderr: dtq: error: --pattern says how to read each line, so leave out --read-as and --columns
// status: 1
