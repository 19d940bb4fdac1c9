// BEGIN runs for each input and END once. A bad input is named, and the others count.
// run: dtq -s each.d --each logs least=6; echo $?
// run: dtq -s each.d --each logs/1.jsonl missing each.d logs/2.csv; echo $?
// run: printf 'logs/2.csv\r\n\r\nlogs/1.jsonl' | dtq -s each.d --each --inputs - --format csv
#pragma D option quiet
#pragma D parameter least -100
BEGIN { limit = $least; printf("reading %s\n", inputname); @inputs = count(); }
event:::request { @bytes[args->path] = sum(args->bytes); @paths = distinct(args->path); assert(args->bytes >= limit); }
END { printf("%d inputs, limit %d\n", aggval(@inputs), limit); trunc(@inputs); }
// stdout: reading logs/1.jsonl
// stdout: reading logs/2.csv
// stdout: 2 inputs, limit 6
// stdout:
// stdout:   /b                                                              -30
// stdout:   /c                                                                5
// stdout:   /a                                                             1010
// stdout:                 3
// stdout: 3
// stdout: reading logs/1.jsonl
// stdout: reading logs/2.csv
// stdout: 2 inputs, limit -100
// stdout:
// stdout:   /b                                                              -30
// stdout:   /c                                                                5
// stdout:   /a                                                             1010
// stdout:                 3
// stdout: 1
// stdout: timestamp,name,key1,key2,value
// stdout: 50,dtrace:::BEGIN,logs/2.csv,,
// stdout: 100,dtrace:::BEGIN,logs/1.jsonl,,
// stdout: 0,dtrace:::END,2,-100,
// stdout: 0,bytes,/b,,-30
// stdout: 0,bytes,/c,,5
// stdout: 0,bytes,/a,,1010
// stdout: 0,paths,,,3
// stderr: dtq: each.d:8:89: assertion `args->bytes >= limit` failed: logs/1.jsonl (args->bytes = -30, limit = 6), in event:::request at 0.000000200 s, by <unknown> (pid 0, tid 0)
// stderr: dtq: each.d:8:89: assertion `args->bytes >= limit` failed: logs/2.csv (args->bytes = 5, limit = 6), in event:::request at 0.000000060 s, by <unknown> (pid 0, tid 0)
// stderr: dtq: error: cannot open missing: No such file or directory; it is left out
// stderr: dtq: error: each.d is in no format that dtq reads. Its first line is `// BEGIN runs for each input and END once. A bad input is named, and the others count.`. `--read-as lines` reads each line, and `--pattern '(?P<NAME>\S+) ...'` its fields; it is left out
// stderr: dtq: error: the answer lacks 2 of 4 inputs
