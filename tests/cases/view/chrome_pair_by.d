// With --pair-by, an interval may end in another thread. dtq reads its own export back.
// run: dtq dump --format chrome --pair-by id pairs.csv | dtq -r - -qn 'span:::end { printf("%s %d %d\n", probefunc, args[0]->duration, timestamp); }'
// run: dtq dump --format chrome --pair-by idd pairs.csv >/dev/null
// run: dtq dump --pair-by id pairs.csv
// stdout: request 10000 20000
// stdout: request 40000 40000
// stdout: send 20000 50000
// stdout:
// stderr: dtq: warning: no probe of a pair has `args->idd`, so pairs are matched by thread
// stderr: dtq: error: --pair-by goes with `--format chrome`, which has intervals
// stderr: dtq: `dtq --help` lists the flags
// status: 2
