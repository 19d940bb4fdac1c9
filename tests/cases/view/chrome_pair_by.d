// With --pair-by, an interval may end in another thread. dtq reads its own export back.
// run: dtq dump --format chrome --pair-by id pairs.csv | dtq -r - -qn 'span:::end { printf("%s %d %d\n", probefunc, args[0]->duration, timestamp); }'
// run: printf '{"ts_us":1,"name":"a_begin","id":5}\n{"ts_us":3,"name":"a_end"}\n' | dtq dump --format chrome --pair-by id - | grep -o '"dur":[0-9.]*'
// run: dtq dump --format chrome --pair-by idd pairs.csv >/dev/null
// run: dtq dump --pair-by id pairs.csv
// stdout: request 10000 20000
// stdout: request 40000 40000
// stdout: send 20000 50000
// stdout:
// stdout: "dur":2.000
// stderr: dtq: standard input: where an event has no pid or tid, they are 0; --pid-column and --tid-column say where to find them
// stderr: dtq: standard input: where an event has no name for its process, execname is <unknown>; --comm-column says where to find it
// stderr: dtq: warning: no pair has `args->id` at both ends, so pairs are matched by thread
// stderr: dtq: warning: no pair has `args->idd` at both ends, so pairs are matched by thread
// stderr: dtq: error: --pair-by goes with `--format chrome`, which has intervals
// stderr: dtq: `dtq --help` lists the flags
// status: 2
